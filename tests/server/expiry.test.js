// Invitations and games in which no person has moved expire. Played games stay.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { connect, post, startServer, waitForTick } from '../support/server.js';
import { scratch } from '../support/tremolo.js';

const DAY = 24 * 3_600_000;

async function pass(server, ms) {
  await post(server, 'advance_clock', { ms });
  await waitForTick(server);
}

// The names of those games that the server still has.
async function surviving(server, games) {
  const names = [];
  for (const [name, game] of Object.entries(games))
    if ((await post(server, 'game', { game })).status !== 404) names.push(name);
  return names;
}

async function create(client, challenge) {
  return (await client.call('create', { opponent: 'friend', color: 'white', ...challenge })).game
    .id;
}

test('unplayed games are deleted when their time is up, also after a restart', async (t) => {
  const first = await startServer();
  const [host, guest] = [await connect(first), await connect(first)];
  const games = {
    invitation: await create(host),
    seek: await create(host, { opponent: 'anyone', control: { days: 3 } }),
    joined: await create(host),
    engineMoved: await create(host, { opponent: 'engine', color: 'black' }),
    clocked: await create(host, { control: { initial: 60 } }),
    aborted: await create(host),
    played: await create(host, { opponent: 'same-screen' }),
    takenBack: await create(host, { opponent: 'same-screen' }),
    resigned: await create(host, { opponent: 'same-screen' }),
  };
  if ((await host.call('game', { game: games.engineMoved })).game.moves.length === 0)
    await host.next((message) => message.game);
  for (const game of [games.played, games.takenBack])
    await host.call('move', { game, ply: 0, moves: ['e3'] });
  await host.call('offer', { game: games.takenBack, kind: 'takeback' });
  await host.call('resign', { game: games.resigned });
  await host.call('abort', { game: games.aborted });
  await pass(first, DAY - 1);
  assert.deepEqual(await surviving(first, games), Object.keys(games));
  await guest.call('join', { game: games.joined });
  await first.stop('SIGKILL');

  const server = await startServer({ db: first.db });
  t.after(() => server.stop());
  const kept = ['played', 'takenBack', 'resigned'];
  await pass(server, 1);
  assert.deepEqual(await surviving(server, games), [...Object.keys(games).slice(0, 4), ...kept]);
  await pass(server, 13 * DAY);
  assert.deepEqual(await surviving(server, games), ['joined', ...kept]);
  assert.deepEqual((await post(server, 'lobby')).seeks, []);
  await pass(server, 20 * DAY);
  assert.deepEqual(await surviving(server, games), kept);
  const counts =
    'SELECT count(*) FROM games WHERE NOT is_public UNION ALL SELECT count(*) FROM turns';
  assert.equal(String(execFileSync('sqlite3', ['-readonly', server.db, counts])), '3\n1\n');
});

test('whoever watches is told, and an expired rematch can be agreed again', async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const client = await connect(server);
  const game = await create(client, { opponent: 'same-screen' });
  await client.call('resign', { game });
  await client.call('offer', { game, kind: 'rematch' });
  const { rematch } = (await client.call('game', { game })).game;
  await client.call('game', { game: rematch });
  await pass(server, 14 * DAY);
  assert.equal((await client.next((message) => message.game)).game.reason, 'aborted');
  await client.call('leave');
  await pass(server, DAY);
  assert.deepEqual(await surviving(server, { game, rematch }), ['game']);
  await client.call('offer', { game, kind: 'rematch' });
});

test('a game that ends after others have expired enters the library', async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const client = await connect(server);
  for (let games = 0; games < 5; games++)
    await client.call('abort', { game: await create(client) });
  assert.equal((await client.call('library_summary')).own, 0);
  await pass(server, DAY);
  await client.call('resign', { game: await create(client, { opponent: 'same-screen' }) });
  assert.equal((await client.call('library_summary')).own, 1);
});

test("the upgrade keeps a game of one move, whatever the start's en passant square", async (t) => {
  const first = await startServer();
  const client = await connect(first);
  const fen = '4k3/8/8/Pp6/8/8/8/4K3 w - b6 0 2';
  const game = await create(client, { fen });
  await (await connect(first)).call('join', { game });
  await client.call('move', { game, ply: 0, moves: ['axb6'] });
  await first.stop();
  const downgrade = `DROP TABLE expiries; PRAGMA user_version = 2;
    UPDATE games SET black = 'engine', level = 1, status = 2, reason = 'aborted'`;
  execFileSync('sqlite3', [first.db, downgrade]);
  const server = await startServer({ db: first.db });
  t.after(() => server.stop());
  await pass(server, 15 * DAY);
  assert.deepEqual(await surviving(server, { game }), ['game']);
});

test("the release's unplayed games get their full time from the upgrade on", async (t) => {
  const stored = Object.entries(JSON.parse(readFileSync('tests/release/games.json')).games);
  const games = Object.fromEntries(stored.map(([name, { id }]) => [name, id]));
  const db = `${scratch}/expiring-release.db`;
  copyFileSync('tests/release/games.db', db);
  const server = await startServer({ db });
  t.after(() => server.stop());
  await pass(server, 14 * DAY - 60_000);
  assert.deepEqual(await surviving(server, games), Object.keys(games));
  await pass(server, 60_000);
  const played = stored.filter(([, { moves }]) => moves.length > 0).map(([name]) => name);
  assert.deepEqual([await surviving(server, games), played.length], [played, stored.length - 2]);
});
