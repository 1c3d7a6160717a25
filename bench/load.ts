// 1,000 games between 2,000 clients, each with a move a second, while the engine plays too. Gives
// the time from sending a move until the opponent has it, and the server's memory. A PGN file
// as the argument is imported meanwhile, again and again, through the site.
import { createReadStream } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { peakMegabytes } from './measure.js';
import { Client, randomMove, startServer } from './site-client.js';
import type { Color, Game } from './site-client.js';

const GAMES = 1000;
const ENGINE_GAMES = 12;
const SECONDS = 60;
const CONTROL = { initial: 600, increment: 5 };

const server = await startServer();
const delays: number[] = [];
let engineTurns = 0;
let imported = 0;

// Resolves when the client learns of the move after `game`.
function nextMove(client: Client, game: Game): Promise<Game> {
  return new Promise((resolve) => {
    client.onGame = (view) => view.game.moves.length > game.moves.length && resolve(view.game);
  });
}

async function begin({ white, black }: Record<Color, Client>): Promise<Game> {
  const { game } = await white.call('create', {
    opponent: 'friend',
    color: 'white',
    control: CONTROL,
  });
  await black.call('join', { game: game.id });
  await black.call('game', { game: game.id });
  return (await white.call('game', { game: game.id })).game;
}

// Moves keep to their timetable, so that a slow server cannot lighten its own load.
async function playPair(players: Record<Color, Client>, first: Game, start: number): Promise<void> {
  let game = first;
  for (let second = 0; second < SECONDS; second++) {
    if (game.status === 'over') game = await begin(players);
    await sleep(start + 1000 * second - performance.now());
    const { side } = game.position;
    const seen = nextMove(players[side === 'white' ? 'black' : 'white'], game);
    const sent = performance.now();
    const acknowledged = players[side].move(game, [randomMove(game)]);
    game = await seen;
    delays.push(performance.now() - sent);
    await acknowledged;
  }
}

// Each game is given up after the engine's first turn, which keeps the engines thinking.
async function playEngine(variant: string, end: number): Promise<void> {
  const client = await Client.connect(server);
  while (performance.now() < end) {
    const { game } = await client.call('create', { variant, level: 8, color: 'white' });
    await client.call('game', { game: game.id });
    await client.move(game, [randomMove(game)]);
    await nextMove(client, { ...game, moves: [''] });
    await client.call('resign', { game: game.id });
    engineTurns++;
  }
}

async function keepImporting(file: string): Promise<void> {
  const client = await Client.connect(server);
  const upload = await client.call<{ import: string }>('import_begin', {});
  const url = `http://${server.address}/api/import_add/${upload.import}`;
  const before = imported;
  for await (const body of createReadStream(file, { highWaterMark: 2 ** 20 })) {
    const request = { method: 'POST', headers: { authorization: `Bearer ${client.key}` }, body };
    let response;
    while ((response = await fetch(url, request)).status === 429) await sleep(1000);
    imported = before + ((await response.json()) as { added: number }).added;
  }
  imported = before + (await client.call<{ added: number }>('import_end', upload)).added;
  return keepImporting(file);
}

const tables: [Record<Color, Client>, Game][] = [];
while (tables.length < GAMES) {
  const players = { white: await Client.connect(server), black: await Client.connect(server) };
  tables.push([players, await begin(players)]);
}
const start = performance.now() + 500;
for (let index = 0; index < ENGINE_GAMES; index++) {
  void playEngine(index % 2 ? 'losing' : 'tremendous', start + 1000 * SECONDS);
}
if (process.argv[2]) void keepImporting(process.argv[2]);
await Promise.all(
  tables.map(([players, game]) => playPair(players, game, start + 1000 * Math.random())),
);

delays.sort((a, b) => a - b);
const percentile = (share: number): string =>
  `${delays[Math.floor(share * (delays.length - 1))]?.toFixed(1)} ms`;
const megabytes = peakMegabytes(server.process.pid);
const seconds = (performance.now() - start) / 1000;
console.log(
  `${delays.length} moves in ${seconds.toFixed(0)} s, beside ${engineTurns} turns of the engine`,
);
console.log(
  `move to opponent: median ${percentile(0.5)}, 99th percentile ${percentile(0.99)}, most ${percentile(1)}`,
);
if (process.argv[2]) console.log(`${imported} games were imported meanwhile`);
console.log(`the server's peak memory: ${megabytes.toFixed(0)} MB`);
process.exit(0);
