// tests/release/games.db was written by version 0.1.0, and games.json holds what that version said of it.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { connect, http, startServer } from '../support/server.js';
import { scratch } from '../support/tremolo.js';

const { keys, profile, games } = JSON.parse(readFileSync('tests/release/games.json'));
const db = `${scratch}/release.db`;
copyFileSync('tests/release/games.db', db);
const server = await startServer({ db });
after(() => server.stop());
const [white, black] = [await connect(server, keys[0]), await connect(server, keys[1])];

const stateOf = async (id) => (await white.call('game', { game: id })).game;

test("the release's games open whole", async () => {
  assert.equal((await white.call('games')).games.length, Object.keys(games).length);
  for (const [name, stored] of Object.entries(games)) {
    const game = await stateOf(stored.id);
    for (const field of Object.keys(stored)) {
      if (name !== 'correspondence' || field !== 'clock')
        assert.deepEqual(game[field], stored[field], `${name}: ${field}`);
    }
  }
});

test('its games, seeks and rematches keep the ten-series rule', async () => {
  const game = games.tremendous.id;
  await black.call('move', { game, ply: 1, moves: ['Kp14', 'Kp15'] });
  assert.equal((await stateOf(game)).reason, 'ten-series');
  assert.match((await http(server, `/game/${game}.pgn`)).text, /\[TenSeries "on"\]/);
  for (const player of [white, black]) await player.call('offer', { game, kind: 'rematch' });
  await black.call('join', { game: games.seek.id });
  for (const id of [(await stateOf(game)).rematch, games.seek.id])
    assert.equal((await stateOf(id)).ten_series, true);
});

test('a correspondence clock that its take-back left short is full', async () => {
  const { id, clock } = games.correspondence;
  assert.equal(clock.black, 2 * 3_600_000);
  await white.call('move', { game: id, ply: 2, moves: ['h3'] });
  assert.equal((await stateOf(id)).clock.black, 72 * 3_600_000);
});

test('its saved starts are used, but for a finished position', async () => {
  const { variants, profile: now } = await white.call('hello', { key: keys[0] });
  const { losing, tremendous } = profile.starts;
  assert.equal((await white.call('position', { fen: losing })).result, '1-0');
  assert.deepEqual(now, { name: profile.name, starts: { tremendous } });
  const startOf = async (variant) => (await white.call('create', { variant })).game.start;
  assert.equal(await startOf('tremendous'), tremendous);
  assert.equal(await startOf('losing'), variants[0].start);
});

test('its players can keep studies', async () => {
  const chapters = [{ id: 'a', revision: 0, name: 'First', tree: { nodes: [{}] } }];
  await white.call('save_chapters', { study: 's', name: 'After the upgrade', chapters });
  assert.equal((await white.call('studies')).studies[0].name, 'After the upgrade');
  assert.deepEqual(await black.call('studies'), { studies: [] });
});
