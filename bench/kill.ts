// Kills the server at random moments while games are played as fast as they can be. After each
// restart every acknowledged move must be there, and no clock may have paid for the downtime.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, DATABASE, randomMove, startServer } from './site-client.js';
import type { Game, Server } from './site-client.js';

const KILLS = 100;
const PLAYERS = 20;
const DOWNTIME_MS = 500;
// Without an increment, a clock that paid for the downtime cannot hide it.
const CONTROL = { initial: 3600, increment: 0 };

interface Player {
  key?: string;
  game?: Game; // as last seen
  askedAt: number;
  acknowledged: string[];
}

const timeLeft = ({ clock }: Game): number => clock.white + clock.black;
let moveCount = 0;

async function playUntilKilled(client: Client, player: Player): Promise<void> {
  for (;;) {
    const askedAt = performance.now();
    const { game } = await (player.game?.status === 'playing'
      ? client.call('game', { game: player.game.id })
      : client.call('create', { opponent: 'same-screen', control: CONTROL }));
    Object.assign(player, { game, askedAt, acknowledged: game.moves });
    if (game.status === 'playing') {
      const move = randomMove(game);
      await client.move(game, [move]);
      player.acknowledged = [...game.moves, move];
      moveCount++;
    }
    await sleep(25);
  }
}

// A clock may have run only from its last reading to the kill, and from the restart to now.
async function resume(server: Server, player: Player, downtime: number): Promise<Client> {
  const client = await Client.connect(server, player.key);
  player.key = client.key;
  if (player.game) {
    const askedAt = performance.now();
    const { game } = await client.call('game', { game: player.game.id });
    assert.deepEqual(game.moves.slice(0, player.acknowledged.length), player.acknowledged);
    const uptime = performance.now() - player.askedAt - downtime;
    assert.ok(timeLeft(player.game) - timeLeft(game) <= uptime + 1, 'a clock paid for downtime');
    Object.assign(player, { game, askedAt });
  }
  return client;
}

const players: Player[] = Array.from({ length: PLAYERS }, () => ({ askedAt: 0, acknowledged: [] }));
for (let kills = 0; ; kills++) {
  const server = await startServer();
  const clients = await Promise.all(players.map((player) => resume(server, player, DOWNTIME_MS)));
  const games = clients.map((client, index) =>
    playUntilKilled(client, players[index] as Player).catch((error) =>
      assert.equal(error.message, 'closed'),
    ),
  );
  await sleep(1200 * Math.random());
  server.process.kill('SIGKILL');
  await Promise.all([once(server.process, 'exit'), ...games]);
  if (kills === KILLS) break;
  await sleep(DOWNTIME_MS);
}
assert.equal(
  execFileSync('sqlite3', [DATABASE, 'PRAGMA integrity_check'], { encoding: 'utf8' }),
  'ok\n',
);
console.log(
  `${KILLS} kills during ${moveCount} acknowledged moves: none lost, and no downtime charged`,
);
