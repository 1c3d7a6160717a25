// The server's files, guards and limits.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { gunzipSync, gzipSync } from 'node:zlib';
import { connect, http, openSocket, post, startServer } from '../support/server.js';
import { run, scratch } from '../support/tremolo.js';

const server = await startServer();
after(() => server.stop());

const LONG_SERIES = (await post(server, 'position', { variant: 'tremendous' })).fen.replace(
  /1$/,
  '998',
);

const statusWith = async (at, headers) => (await http(at, '/health', { headers })).status;

test('the first page is under 300 KB compressed, and is cached', async () => {
  let total = 0;
  for (const path of ['/', '/app.js', '/app.css', '/icon.svg']) {
    const plain = await http(server, path);
    const packed = await http(server, path, { headers: { 'accept-encoding': 'gzip' } });
    assert.deepEqual(gunzipSync(packed.bytes), plain.bytes);
    assert.match(plain.headers['content-security-policy'], /default-src 'self'/);
    const again = await http(server, path, { headers: { 'if-none-match': plain.headers.etag } });
    assert.equal(again.status, 304);
    total += packed.bytes.length;
  }
  assert.ok(total < 300_000);
  assert.equal(JSON.parse((await http(server, '/health')).text).status, 'ok');
  assert.equal((await http(server, '/', { method: 'HEAD' })).status, 200);
});

test('foreign hosts and origins are refused', async () => {
  for (const name of ['localhost', '127.0.0.1:9', '[::1]:80', 'LOCALHOST']) {
    assert.equal(await statusWith(server, { host: name, origin: `http://${name}` }), 200);
  }
  for (const name of [
    'evil.example',
    'localhost.evil.example',
    'localhost@evil.example',
    'a@localhost',
  ]) {
    assert.equal(await statusWith(server, { host: name }), 403);
    assert.equal(await statusWith(server, { origin: `http://${name}` }), 403);
    await assert.rejects(openSocket(server, { origin: `http://${name}` }), /403/);
    await assert.rejects(openSocket(server, { headers: { host: name } }), /403/);
  }
  assert.equal(await statusWith(server, { origin: 'null' }), 403);
});

test('--public-url adds its own name, and sets shared links', async () => {
  const proxied = await startServer({ args: ['--public-url=https://Chess.example/'] });
  const host = 'chess.example';
  assert.equal(await statusWith(proxied, { host, origin: `https://${host}` }), 200);
  assert.equal(await statusWith(proxied, { host, origin: `http://${host}` }), 403);
  assert.equal(await statusWith(proxied, { host: 'localhost' }), 200);
  assert.equal((await post(proxied, 'hello')).share_url, `https://${host}`);
  await proxied.stop();
  assert.equal(run(['serve', '--public-url=https://chess.example/sub']).status, 2);
});

test('--host allows and shares the address that it listens on', async () => {
  const other = await startServer({ args: ['--host=127.0.0.2'] });
  assert.equal(other.url, `http://127.0.0.2:${other.port}`);
  assert.equal(await statusWith(other, { origin: other.url }), 200);
  assert.equal((await post(other, 'hello')).share_url, other.url);
  await other.stop();
});

test('a bad request gets its status and its cause', async () => {
  const send = (path, body, headers) => http(server, path, { method: 'POST', body, headers });
  const faults = [
    [send('/api/position', '{"fen'), 400, /bad JSON/],
    [send('/api/position', '[]'), 400, /expected an object/],
    [send('/api/position', '{"fen":"8/8 w"}'), 400, /bad FEN/],
    [send('/api/position', 'x'.repeat(2 ** 20 + 1)), 413, /at most 1 MB/],
    [send('/api/position', '{"move":["e3"]}'), 400, /no argument "move"; .* moves$/],
    [send('/api/ping', '{"fen":null}'), 400, /no argument "fen"; expected none/],
    [send('/api/analyse', '{}'), 400, /WebSocket/],
    [send('/api/games', '', { authorization: 'Bearer x' }), 401, /key/],
    [send('/api/nothing', ''), 404, /no call/],
    [send('/', '{}'), 405, /POST/],
    [http(server, '/api/hello'), 405, /POST/],
    [http(server, '/health', { method: 'DELETE' }), 405, /GET/],
    [http(server, '/../etc/passwd'), 404, /no such page/],
    [http(server, '/game/nothing.pgn'), 404, /no game/],
  ];
  for (const [reply, status, message] of faults) {
    assert.equal((await reply).status, status, String(message));
    assert.match(JSON.parse((await reply).text).error, message);
  }
});

test('a bad message leaves the socket usable, and an oversized one closes it', async () => {
  const client = await connect(server);
  for (const text of ['', 'nonsense', '{}', '{"call":7}', '{"call":"ping","call":"ping"}']) {
    client.socket.send(text);
    assert.equal((await client.next((message) => message.id === null)).status, 400);
  }
  assert.match((await client.ask('create', { level: 9 })).error, /level: .* 1 to 8/);
  assert.match((await client.ask('create', { control: {} })).error, /control: expected/);
  assert.match((await client.ask('create', { fen: '8/8/8/8/8/8/8/k7 w' })).error, /over already/);
  assert.match((await client.ask('analyse', { ms: 20001 })).error, /ms: .* 20000/);
  client.socket.send('x'.repeat(2 ** 20 + 1));
  assert.equal((await once(client.socket, 'close'))[0], 1009);
});

test('the mate call finds the shortest mate or proves none, within limits', async () => {
  const client = await connect(server);
  const variant = 'scottish';
  const { verdict, moves, san } = await client.call('mate', {
    variant,
    moves: ['e4', 'e5', 'Ke7'],
  });
  assert.deepEqual([verdict, moves, san], ['mate', ['d1h5', 'h5e5'], ['Qh5', 'Qxe5#']]);
  assert.equal((await client.call('mate', { variant })).verdict, 'none');
  assert.match((await client.ask('mate', { variant, ms: 3001 })).error, /ms: .* 3000/);
  assert.match((await client.ask('mate')).error, /Losing Chess has no mate/);
  assert.match((await post(server, 'mate', { variant })).error, /WebSocket/);
});

test('the memory of a search is given back', async (t) => {
  const fresh = await startServer();
  t.after(() => fresh.stop());
  const client = await connect(fresh);
  const megabytes = () =>
    /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${fresh.pid}/status`, 'utf8'))[1] / 1024;
  const before = megabytes();
  for (let i = 0; i < 10; i++) {
    await client.call('analyse', { moves: ['e3'] });
    await client.call('analyse', { variant: 'tremendous' });
  }
  assert.ok(megabytes() - before < 10, `${before} MB grew to ${megabytes()}`);
});

test('a flood is refused, and others are still served', async () => {
  const [flooder, other] = [await connect(server), await connect(server)];
  const padding = 'x'.repeat(2 ** 19);
  let reply = {};
  for (let sent = 0; sent < 200 && reply.status !== 429; sent++)
    reply = await flooder.ask('ping', { padding });
  assert.equal(reply.status, 429);
  await other.call('ping');
});

// Each offer sends the whole of a large game. Fresh connections keep clear of the rate limit.
test('a client that reads nothing is dropped, and holds up nobody', async () => {
  const [sluggard, other] = [await connect(server), await connect(server)];
  const closed = once(sluggard.socket, 'close');
  const challenge = { opponent: 'friend', color: 'white', fen: LONG_SERIES };
  const game = (await other.call('create', challenge)).game.id;
  await sluggard.call('join', { game });
  await sluggard.call('game', { game });
  sluggard.socket.pause();
  const moves = Array.from({ length: 998 }, (_, ply) => (ply % 2 ? 'h9i7' : 'i7h9'));
  await other.call('move', { game, ply: 0, moves });
  for (let sent = 0; sent < 100; sent++) {
    const player = await connect(server, other.key);
    await player.call(sent % 2 ? 'decline' : 'offer', { game, kind: 'draw' });
    player.socket.close();
  }
  sluggard.socket.resume();
  await closed;
  assert.ok(sluggard.messages.length < 100);
});

test('a position has what a board needs', async () => {
  const position = await post(server, 'position', { fen: '8/8/8/1p6/8/2K5/8/8 w', moves: ['Kc4'] });
  assert.deepEqual(
    [position.side, position.must_capture, position.last],
    ['black', true, { uci: 'c3c4', san: 'Kc4' }],
  );
  assert.equal(position.premoves, 'c4b3 c4c3 c4d3 c4b4 c4d4 c4b5 c4c5 c4d5');
});

test('PGN survives the way through a tree', async () => {
  const movetext = '{ a } 1. e3 $1 { b [%clk 0:01:00] } ({ c } 1. c4 b5 (1... d5)) 1... b5 1-0';
  const tree = await post(server, 'read_pgn', { pgn: `[Annotator "é"] ${movetext} 1. g3` });
  const { pgn } = await post(server, 'write_pgn', { ...tree, fen: tree.nodes[0].fen });
  assert.ok(tree.more && pgn.includes(`[Annotator "é"]\n\n${movetext}\n`), pgn);
  const bad = (changes) => post(server, 'write_pgn', { ...tree, ...changes });
  assert.match((await bad({ tags: { 'a "b"] [FEN': 'x' } })).error, /plain name/);
  assert.match((await bad({ nodes: [{}, { parent: 1, uci: 'e3' }] })).error, /node 1: parent/);
});

function assertRefusesToStart(flags, message) {
  const { status, stderr } = run(['serve', ...flags]);
  assert.equal(status, 1);
  assert.match(stderr, message);
}

test("a busy port, or a database that is not this version's, harms nothing", async () => {
  const db = `${scratch}/other.db`;
  assertRefusesToStart([`--port=${server.port}`, `--db=${db}`], /Address already in use.*--port/);
  assertRefusesToStart(['--port=0', `--db=${server.db}`], /another Tremolo server/);
  await (await startServer({ db })).stop();
  const spoilers = [
    [() => execFileSync('sqlite3', [db, 'PRAGMA user_version = 99']), /version 99.*newer Tremolo/],
    [() => execFileSync('sqlite3', [db, 'PRAGMA user_version = 0']), /another program's/],
    [() => writeFileSync(db, 'notes\n'.repeat(100)), /not a database/],
  ];
  for (const [spoil, message] of spoilers) {
    spoil();
    const before = readFileSync(db);
    assertRefusesToStart(['--port=0', `--db=${db}`], message);
    assert.deepEqual(readFileSync(db), before);
  }
});

test('when the disk is full a move is refused, and those before it are kept', async () => {
  const cramped = await startServer({ shell: 'ulimit -f 400;' });
  const player = await connect(cramped);
  const { game } = await player.call('create', { opponent: 'same-screen' });
  let reply = {};
  let kept = game;
  while (!reply.error) {
    kept = (await player.call('game', { game: game.id })).game;
    const moves = [kept.position.legal[0].uci];
    reply = await player.ask('move', { game: game.id, ply: kept.moves.length, moves });
  }
  assert.equal(reply.status, 503);
  assert.match(reply.error, /nothing was changed: the database failed/);
  assert.deepEqual((await player.call('game', { game: game.id })).game, kept);
  await cramped.stop('SIGKILL');
  const roomy = await startServer({ db: cramped.db });
  assert.deepEqual((await post(roomy, 'game', { game: game.id })).game, kept);
  await roomy.stop();
});

test('each variant says what it offers', async () => {
  const { variants } = await post(server, 'hello');
  const offers = variants.map((each) => [
    each.name,
    ['engine', 'chances', 'solver', 'tables', 'mate_finder'].filter((name) => each[name]).join(' '),
    each.puzzles,
  ]);
  assert.deepEqual(offers, [
    ['losing', 'engine chances solver tables', 'win'],
    ['tremendous', 'engine mate_finder', 'mate'],
    ['italian', 'engine mate_finder', 'mate'],
    ['scottish', 'engine mate_finder', 'mate'],
  ]);
});

test('a client that offers HTTP/2 is served over HTTP/1.1', async () => {
  const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
  for (const path of ['/health', '/', '/app.js', '/nowhere']) {
    const [plain, offered] = [await http(server, path), await http(server, path, { headers })];
    assert.deepEqual([offered.status, offered.text], [plain.status, plain.text]);
  }
  const body = JSON.stringify({ moves: ['e3'] });
  const { text } = await http(server, '/api/position', { method: 'POST', headers, body });
  assert.equal(JSON.parse(text).last.san, 'e3');
  assert.equal(await statusWith(server, { ...headers, origin: 'http://example.org' }), 403);
});

// "1. e3 b5", from each program.
const PACKED = {
  zstd: 'KLUv/QRYSQAAMS4gZTMgYjUKgLTs3A==',
  gzip: 'H4sIAAAAAAAAAzPUU0g1Vkgy5QIAoE4/6wkAAAA=',
  bzip2: 'QlpoOTFBWSZTWYn2jNMAAAJZAAAQQAEqABIAIAAxDAghoyepI4wK8XckU4UJCJ9ozTA=',
  xz: '/Td6WFoAAATm1rRGAgAhARYAAAB0L+WjAQAIMS4gZTMgYjUKAAAAABIMaQ6vPWeMAAEhCWwYxdUftvN9AQAAAAAEWVo=',
};

test('compressed files are unpacked, within the limit', async () => {
  const unpack = (compression, bytes) =>
    post(server, 'unpack', { compression, base64: bytes.toString('base64') });
  for (const [compression, base64] of Object.entries(PACKED)) {
    const bytes = Buffer.from(base64, 'base64');
    assert.equal(atob((await unpack(compression, bytes)).base64), '1. e3 b5\n');
    const twice = await unpack(compression, Buffer.concat([bytes, bytes]));
    assert.equal(atob(twice.base64), '1. e3 b5\n1. e3 b5\n');
    assert.match((await unpack(compression, bytes.subarray(0, 18))).error, /damaged or cut short/);
  }
  assert.match((await unpack('gzip', gzipSync(Buffer.alloc(2 ** 20 + 1)))).error, /limit of 1 MB/);
  const wrongChecksum = Buffer.from(PACKED.gzip, 'base64');
  wrongChecksum[wrongChecksum.length - 8] ^= 1;
  assert.match((await unpack('gzip', wrongChecksum)).error, /damaged/);
  const inner = gzipSync('1. e3');
  assert.equal((await unpack('gzip', gzipSync(inner))).base64, inner.toString('base64'));
});
