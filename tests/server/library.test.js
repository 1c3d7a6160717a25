// The library of games on the site: queries, uploads, privacy, quotas and the site's own games.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { expectedExploration, inOrder, makeGames, matches, pgnOf } from '../support/library.js';
import { connect, http, post, startServer } from '../support/server.js';
import { answers, run, scratch, seededRandom } from '../support/tremolo.js';

const GAMES = makeGames(400, 1);
const START = GAMES[0].keys[0];
const PUBLIC = '--public-url=https://chess.example.org';

async function serve(t, options) {
  const server = await startServer(options);
  t.after(() => server.stop(server.isKilled ? 'SIGKILL' : undefined));
  return server;
}

async function importText(client, text, size = 50_000) {
  const upload = await client.call('import_begin');
  for (let start = 0; start < text.length; start += size) {
    await client.call('import_add', { ...upload, text: text.slice(start, start + size) });
  }
  return client.call('import_end', upload);
}

async function importBytes(server, key, bytes, format, size = 2 ** 20) {
  const upload = await post(server, 'import_begin', format, key);
  for (let start = 0; start < bytes.length; start += size) {
    const { status, text } = await http(server, `/api/import_add/${upload.import}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}` },
      body: bytes.subarray(start, start + size),
    });
    assert.equal(status, 200, text);
  }
  return post(server, 'import_end', upload, key);
}

const importAsHost = (server, games) =>
  answers(['games', 'import', '-', `--library=${server.library}`], pgnOf(games));

async function pages(client, name, args) {
  const all = [await client.call(name, args)];
  while (all.at(-1).next) all.push(await client.call(name, { ...args, from: all.at(-1).next }));
  return all;
}

const FILTERS = [
  {},
  { player: 'anna' },
  { player: 'zoË', color: 'black' },
  { player: "o'hara; --", result: 'loss' },
  { player: 'Anna', result: 'win', speed: 'blitz' },
  { result: '1/2-1/2', since: '2021-03-14' },
  { since: '2020-05-11', until: '2021-05-11', speed: 'bullet' },
];

test('the explorer and the lists agree with chessops, for overlapping collections', async (t) => {
  const server = await serve(t);
  const client = await connect(server);
  await importText(client, pgnOf(GAMES.slice(100, 300)), 7777);
  importAsHost(server, GAMES.slice(0, 200));
  for (let first = 150; first < 400; first += 10) {
    await importText(await connect(server, client.key), pgnOf(GAMES.slice(first, first + 10)));
  }
  const random = seededRandom(2);
  for (let round = 0; round < 140; round++) {
    const reader = await connect(server, client.key);
    const game = GAMES[random(GAMES.length)];
    const ply = random(Math.min(game.keys.length, round % 2 ? 7 : 99));
    const [key, filter] = [game.keys[ply], FILTERS[round % FILTERS.length]];
    const args = { moves: game.uci.slice(0, ply), ...filter };
    const explored = await reader.call('explore', args);
    assert.deepEqual(inOrder(explored), expectedExploration(GAMES, key, filter));
    const listed = await pages(reader, 'library_games', { ...args, count: 30 });
    const expected = GAMES.filter((other) => other.keys.includes(key) && matches(other, filter));
    const games = listed.flatMap((page) => page.games);
    const dates = games.map(({ date }) => date);
    assert.deepEqual(dates, [...dates].sort().reverse());
    assert.equal(listed[0].total, expected.length);
    assert.deepEqual(
      games.map((each) => `${each.date} ${each.white} ${each.speed} ${each.ply}`).sort(),
      expected
        .map((each) => `${each.date} ${each.white} ${each.speed} ${each.keys.indexOf(key)}`)
        .sort(),
    );
    reader.socket.close();
  }
  const { players } = await client.call('library_players', { prefix: 'ZO' });
  const ofZoe = GAMES.filter((game) => matches(game, { player: 'zoë' }));
  assert.deepEqual(
    players.map(({ games }) => games),
    [ofZoe.length],
  );
  const summary = await client.call('library_summary');
  assert.deepEqual([summary.games, summary.own, summary.quota], [400, 300, null]);

  answers(['games', 'remove', '--all', `--library=${server.library}`]);
  const rest = expectedExploration(GAMES.slice(100), START);
  assert.deepEqual(inOrder(await post(server, 'explore', {}, client.key)), rest);
});

test("a key's games are its own, and the host's are shown only if the host says so", async (t) => {
  const server = await serve(t, { args: [PUBLIC] });
  importAsHost(server, GAMES.slice(0, 5));
  const [owner, other] = [await connect(server), await connect(server)];
  assert.equal((await importText(owner, pgnOf(GAMES.slice(3, 10)))).added, 7);
  const [{ id }] = (await owner.call('library_games')).games;
  assert.equal((await owner.call('library_game', { game: id })).game.id, id);
  for (const game of [1, id]) assert.equal((await other.ask('library_game', { game })).status, 404);
  assert.deepEqual(await other.call('library_remove', { games: [1, id] }), { removed: 0 });
  assert.equal((await other.call('explore')).games, 0);
  assert.equal((await post(server, 'library_export')).pgn, '');
  assert.deepEqual(await other.call('library_players'), { players: [] });
  assert.equal((await other.ask('import_end', await owner.call('import_begin'))).status, 404);
  assert.equal((await post(server, 'import_begin')).status, 401);
  assert.equal(answers(['games', 'list', `--library=${server.library}`]).length, 5);

  const args = [PUBLIC, '--share-library', `--library=${server.library}`];
  const sharing = await serve(t, { args });
  assert.equal((await post(sharing, 'explore')).games, 5);
  assert.equal((await post(sharing, 'explore', {}, owner.key)).games, 10);
  assert.equal((await owner.ask('library_remove')).status, 400);
  assert.equal((await owner.ask('library_remove', { matching: { playr: 'Anna' } })).status, 400);
  const removal = await post(sharing, 'library_remove', { matching: {} }, owner.key);
  assert.deepEqual(removal, { removed: 7 });
  assert.equal((await post(sharing, 'explore', {}, owner.key)).games, 5);
  assert.equal((await owner.call('library_summary')).bytes, 0);
});

test('a file comes in pieces, faster than the rate limit, and goes out in pages', async (t) => {
  const server = await serve(t);
  const client = await connect(server);
  const comment = `{ ${'long '.repeat(4000)}}`;
  const long = pgnOf(GAMES.slice(0, 300)).replaceAll('"]\n\n', `"]\n\n${comment} `);
  const report = await importBytes(server, client.key, Buffer.from(`${long}1. e3 e9 *\n`), {});
  assert.ok(report.bytes > 5e6);
  assert.deepEqual([report.added, report.refused, report.failure], [300, 1, null]);
  assert.match(report.refusals[0], /^game 301, line 3001: .*e9/);
  const exported = await pages(client, 'library_export', {});
  assert.ok(exported.length > 1);
  const sorted = (pgn) => pgn.split(/(?=\[Event )/).sort();
  assert.deepEqual(
    sorted(exported.map((page) => page.pgn).join('')),
    sorted(run(['replay', '--pgn', '-'], long).stdout),
  );

  const packed = gzipSync(Buffer.from(pgnOf(GAMES), 'latin1'));
  const format = { compression: 'gzip', encoding: 'latin1' };
  const again = await importBytes(server, client.key, packed, format, 999);
  assert.deepEqual([again.added, again.duplicates, again.failure], [100, 300, null]);
  const cut = await importBytes(server, client.key, packed.subarray(0, 5000), format);
  assert.match(cut.failure, /cut short or damaged/);
  assert.equal(cut.added, 0);
});

test('a cancelled import keeps its whole games, and what was reported survives a kill', async (t) => {
  const server = await serve(t);
  const client = await connect(server);
  const upload = await client.call('import_begin');
  const broken = GAMES.find((game) => game.uci.length > 20).pgn.replace('Round "', '$&x');
  const text = pgnOf(GAMES.slice(0, 50)) + broken.slice(0, broken.indexOf(' 5.'));
  await client.call('import_add', { ...upload, text });
  await client.call('import_add', { ...upload, text: ' ' });
  const report = await client.call('import_cancel', upload);
  assert.deepEqual([report.added, report.done], [50, true]);
  assert.deepEqual(await client.call('import_add', { ...upload, text }), report);
  server.isKilled = true;
  await server.stop('SIGKILL');
  const again = await serve(t, { db: server.db });
  assert.equal((await post(again, 'explore', {}, client.key)).games, 50);
});

test('an import that must wait for another writer does not fail', async (t) => {
  const server = await serve(t);
  const client = await connect(server);
  const writer = spawn('flock', [`${server.library}.lock`, 'sh', '-c', 'echo; sleep 0.5']);
  await once(writer.stdout, 'data');
  const { added, failure } = await importText(client, pgnOf(GAMES));
  assert.deepEqual([added, failure], [GAMES.length, null]);
});

test('abandoned imports do not keep a player from a new one', async (t) => {
  const client = await connect(await serve(t));
  const [oldest, other] = [await client.call('import_begin'), await client.call('import_begin')];
  for (const game of GAMES.slice(0, 10))
    assert.equal((await importText(client, game.pgn)).added, 1);
  assert.match((await client.call('import_end', oldest)).failure, /stopped/);
  assert.equal((await client.call('import_end', other)).failure, null);
});

test('quotas stop a key, all keys together, and endless text', async (t) => {
  const server = await serve(t, { args: [PUBLIC, '--library-quota=1'] });
  const heavy = pgnOf(GAMES.slice(0, 12)).replaceAll('"]\n\n', `"]\n\n{${'x'.repeat(1e5)}} `);
  const format = { compression: 'gzip' };
  const reports = [];
  for (let count = 0; count < 22; count++) {
    reports.push(
      await importBytes(server, (await post(server, 'hello')).key, gzipSync(heavy), format),
    );
  }
  assert.equal(reports[0].added, 10);
  assert.match(reports[0].failure, /your library is full/);
  assert.equal(reports[21].added, 0);
  assert.match(reports[21].failure, /no more room/);
  const { key } = await post(server, 'hello');
  const blank = await importBytes(server, key, gzipSync(Buffer.alloc(2e7, '\n')), format);
  assert.match(blank.failure, /at most 5 MB of text/);
});

async function play(white, black, ending) {
  const { id: game } = (await white.call('create', { opponent: 'friend', color: 'white' })).game;
  await black.call('join', { game });
  await white.call('move', { game, ply: 0, moves: ['e3'] });
  if (ending === 'resign') await black.call('move', { game, ply: 1, moves: ['b5'] });
  await black.call(ending, { game });
  return game;
}

test('games played here enter the libraries of their players, once', async (t) => {
  const server = await serve(t);
  const [white, black] = [await connect(server), await connect(server)];
  await play(white, black, 'abort');
  const ids = [await play(white, black, 'resign'), await play(white, black, 'resign')];
  const { games } = await black.call('library_games', { mine: true, result: 'loss' });
  assert.deepEqual(games.map((game) => game.site_game).sort(), [...ids].sort());
  assert.deepEqual([games[0].you, games[0].result, games[0].plies], [['black'], '1-0', 2]);
  assert.equal((await white.call('explore', { mine: true, color: 'black' })).games, 0);
  assert.equal((await post(server, 'explore')).games, 0);
  const { text } = await http(server, `/game/${ids[0]}.pgn`, { headers: { host: 'localhost' } });
  assert.equal((await importText(white, text)).duplicates, 1);

  await black.call('library_remove', { games: [games[0].id] });
  await server.stop();
  const restarted = await serve(t, { db: server.db });
  assert.equal((await post(restarted, 'explore', {}, black.key)).games, 1);
  await restarted.stop();
  rmSync(server.library);
  const afresh = await serve(t, { db: server.db });
  assert.equal((await post(afresh, 'explore', {}, black.key)).games, 2);
});

test('a file that is no library keeps the server from starting, and stays as it is', () => {
  const library = `${scratch}/not-a-library.db`;
  copyFileSync('tests/release/games.db', library);
  const before = readFileSync(library);
  const { status, stderr } = run(['serve', '--port=0', '--db=unused.db', `--library=${library}`]);
  assert.equal(status, 1);
  assert.match(stderr, /not-a-library.db: it is not a library of games/);
  assert.deepEqual(readFileSync(library), before);
});

test('without a home, the library lies beside the database, and stays there', async (t) => {
  const shell = 'export XDG_DATA_HOME=/dev/null;';
  const server = await serve(t, { shell, hasUsualLibrary: true });
  const client = await connect(server);
  await importText(client, GAMES[0].pgn);
  await server.stop();
  const restarted = await serve(t, { db: server.db, hasUsualLibrary: true });
  await restarted.says(`the library of games is ${server.db}.library`);
  assert.equal((await post(restarted, 'explore', {}, client.key)).games, 1);
});

test('pages may fetch from lichess', async (t) => {
  const server = await serve(t);
  const { headers } = await http(server, '/');
  assert.match(headers['content-security-policy'], /connect-src 'self' https:\/\/lichess.org;/);
});
