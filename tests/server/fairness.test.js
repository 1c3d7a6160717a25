// What one visitor asks for must not hold up another. The server has one slot, and its searches
// never end by themselves, so whatever had to wait for one of them would wait for ever.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { connect, openSocket, post, startServer, waitForTick } from '../support/server.js';

const OPTIONS = { timeout: 120_000 };
// 2,000,000 zeros in bzip2: a small request that is much work.
const TWO_MEGABYTES = 'QlpoOTFBWSZTWYK4WkIAD1HgAMAAAACACCAAMMwJqmmKkhtVKSHi7kinChIQVwtIQA==';
const MATE_IN_ONE = { variant: 'italian', fen: '7k/8/6K1/8/8/8/8/R7 w - - 0 1' };

async function startEndless(t) {
  const server = await startServer({ args: ['--threads=1', '--nodes=1000000000000', '--hash=1'] });
  t.after(() => server.stop());
  return server;
}

async function beginSearch(server, call, args, key) {
  const client = await connect(server, key);
  client.ask(call, args);
  await client.next((message) => message.progress);
  return client;
}

const gameAfter = async (client, plies) =>
  (await client.next((message) => message.game?.moves.length === plies)).game;

// The computer is to move, and its clock runs.
async function beginClockedGame(client) {
  const challenge = { level: 1, color: 'white', control: { initial: 60 } };
  const game = (await client.call('create', challenge)).game.id;
  await client.call('game', { game });
  await client.call('move', { game, ply: 0, moves: ['Nh3'] });
  const { uci } = (await gameAfter(client, 2)).position.legal[0];
  return { game, move: () => client.call('move', { game, ply: 2, moves: [uci] }) };
}

const abandonGame = (client) =>
  client.call('create', { level: 8, color: 'black', control: { initial: 600 } });

test("a solve holds up nobody's puzzle, not even its own visitor's", OPTIONS, async (t) => {
  const server = await startEndless(t);
  const { key } = await beginSearch(server, 'solve');
  for (const client of [await connect(server), await connect(server, key)]) {
    assert.equal((await client.call('solve', { fen: '8/8/8/8/8/7R/p7/7r w' })).verdict, 'loss');
    assert.equal((await client.call('mate', MATE_IN_ONE)).verdict, 'mate');
  }
});

test('two analysis boards and a review all go on', OPTIONS, async (t) => {
  const server = await startEndless(t);
  for (const variant of ['losing', 'tremendous']) await beginSearch(server, 'analyse', { variant });
  const reviewer = await connect(server);
  assert.equal((await reviewer.call('review', { ...MATE_IN_ONE, moves: ['Ra8'] })).turns.length, 1);
});

test("thirty abandoned games do not hold up another's game", OPTIONS, async (t) => {
  const server = await startEndless(t);
  const [greedy, other] = [await connect(server), await connect(server)];
  for (let games = 0; games < 30; games++) await abandonGame(greedy);
  await (await beginClockedGame(other)).move();
  assert.equal((await gameAfter(other, 4)).status, 'playing');
});

test("the computer's clock does not run while it waits for a slot", OPTIONS, async (t) => {
  const server = await startEndless(t);
  const client = await connect(server);
  const { game, move } = await beginClockedGame(client);
  const earlier = (await abandonGame(client)).game.id;
  await waitForTick(server);
  await move();
  await post(server, 'advance_clock', { ms: 100_000 });
  await waitForTick(server);
  const waiting = (await client.call('game', { game })).game;
  assert.deepEqual([waiting.status, waiting.clock.black], ['playing', 60_000]);
  await client.call('abort', { game: earlier });
  assert.ok((await gameAfter(client, 4)).clock.black > 50_000);
});

test("a flood of positions to waive does not hold up another's waiver", OPTIONS, async (t) => {
  const server = await startEndless(t);
  const [greedy, other] = [await connect(server), await connect(server)];
  const ending = (clock) => ({ variant: 'italian', fen: `8/7k/8/8/8/8/1Q6/K7 w - - ${clock} 1` });
  await abandonGame(greedy);
  await waitForTick(server);
  const flood = Array.from({ length: 70 }, (_, index) =>
    greedy.ask('position', ending(11 + index)),
  );
  assert.match((await flood.at(-1)).error, /busy/);
  assert.equal((await other.call('position', ending(10))).draw_waived, true);
});

test("a key's searches are limited together, on however many sockets", OPTIONS, async (t) => {
  const server = await startEndless(t);
  const { key } = await beginSearch(server, 'analyse');
  const sockets = await Promise.all(Array.from({ length: 32 }, () => connect(server, key)));
  const refusal = await Promise.race(sockets.map((client) => client.ask('solve')));
  assert.deepEqual([refusal.status, /busy/.test(refusal.error)], [503, true]);
  await beginSearch(server, 'solve');
});

// The server is frozen while the requests are sent, so that it finds them all at once.
test("heavy requests keep their order, and let others' pass", OPTIONS, async (t) => {
  const server = await startEndless(t);
  const [greedy, other] = [await connect(server), await connect(server)];
  const heavy = { compression: 'bzip2', base64: TWO_MEGABYTES };
  process.kill(server.pid, 'SIGSTOP');
  const replies = Array.from({ length: 60 }, () => greedy.ask('unpack', heavy));
  const seek = greedy.ask('create', { opponent: 'anyone' });
  // The padding takes longer to read than all of those, so that the order of the sockets is no help.
  other.ask('ping', { padding: 'x'.repeat(15_000) });
  const lobby = other.call('lobby');
  const order = [];
  greedy.socket.on('message', (text) => order.push(JSON.parse(text).id));
  process.kill(server.pid, 'SIGCONT');
  assert.deepEqual((await lobby).seeks, []);
  assert.equal((await replies[0]).status, 413);
  assert.equal((await post(server, 'unpack', heavy, greedy.key)).status, 413);
  await seek;
  assert.deepEqual(
    order,
    [...order].sort((a, b) => a - b),
  );
});

test("one key's thirty seeks leave others at the head of the lobby", async (t) => {
  const server = await startEndless(t);
  const [early, greedy, late] = await Promise.all([1, 2, 3].map(() => connect(server)));
  const seek = async (client) => (await client.call('create', { opponent: 'anyone' })).game.id;
  const others = [await seek(early)];
  for (let seeks = 0; seeks < 30; seeks++) await seek(greedy);
  others.push(await seek(late));
  const listed = (await post(server, 'lobby')).seeks.map(({ id }) => id);
  assert.equal(listed.length, 30);
  for (const id of others) assert.ok(listed.slice(0, 3).includes(id));
});

// A visitor with a fresh key, behind a proxy. The first address is the visitor's own claim.
const connectFrom = (server, address) =>
  connect(server, undefined, { headers: { 'x-forwarded-for': `192.0.2.1, ${address}` } });

const crowdOf = (server, count) =>
  Promise.all(Array.from({ length: count }, (_, at) => connectFrom(server, `2001:db8::${at}`)));

test('fresh keys from one network fill neither the engines nor the lobby', OPTIONS, async (t) => {
  const server = await startEndless(t);
  const other = await connectFrom(server, '198.51.100.7');
  const seek = async (client) => (await client.call('create', { opponent: 'anyone' })).game.id;
  const early = await seek(other);
  const crowd = await crowdOf(server, 64);
  for (const client of crowd) await seek(client);
  const { seeks } = await other.call('lobby');
  assert.ok(seeks.slice(0, 2).some(({ id }) => id === early));

  const searches = crowd.map((client) => client.ask('solve'));
  await Promise.all(crowd.map((client) => client.next((message) => message.progress)));
  assert.equal((await other.call('mate', MATE_IN_ONE)).verdict, 'mate');
  const evicted = await Promise.race(searches);
  assert.deepEqual([evicted.status, /busy/.test(evicted.error)], [503, true]);
});

// Sends a heavy request on each socket, and counts those that are answered before `ask` is.
async function servedBefore(server, sockets, ask) {
  let served = 0;
  const heavy = JSON.stringify({ call: 'unpack', compression: 'bzip2', base64: TWO_MEGABYTES });
  const replies = sockets.map((socket) => once(socket, 'message').then(() => served++));
  process.kill(server.pid, 'SIGSTOP');
  for (const socket of sockets) socket.send(heavy);
  process.kill(server.pid, 'SIGCONT');
  await Promise.race(replies);
  await ask();
  const before = served;
  await Promise.all(replies);
  return before;
}

test('heavy requests under fresh keys, or none, let a player pass', OPTIONS, async (t) => {
  const server = await startEndless(t);
  const other = await connectFrom(server, '198.51.100.7');
  const keyed = (await crowdOf(server, 150)).map(({ socket }) => socket);
  const twoCalls = () => other.call('ping').then(() => other.call('ping'));
  assert.ok((await servedBefore(server, keyed, twoCalls)) < 150);
  const keyless = await Promise.all(Array.from({ length: 150 }, () => openSocket(server)));
  assert.ok((await servedBefore(server, keyless, () => connect(server, other.key))) < 150);
});

test('a burst of small PGNs is answered in full', async (t) => {
  const client = await connect(await startEndless(t));
  await Promise.all(Array.from({ length: 300 }, () => client.call('read_pgn', { pgn: '1. e3' })));
});

test('thousands of moves that each take long to check are refused', OPTIONS, async (t) => {
  const server = await startEndless(t);
  const fen =
    '16/Q6r6q1/1Q5r5q2/2Q4r4q3/3Q3r3q4/4Q2r2q5/4nQ1r1qN5/5BQrqb6/3B1BKnkb6/5BQRqb6/4QQ1R1qN5/' +
    '4Q2R2q5/3Q3R3q4/2Q4R4q3/1Q5R5q2/Q6R6q1 w - - 0 3';
  const save = async (moves) => {
    const client = await connect(server);
    const nodes = [{}, ...Array(moves).fill({ uci: 'g7h8', parent: 0 })];
    const chapter = {
      id: 'c',
      name: 'c',
      revision: 0,
      tree: { variant: 'tremendous', fen, nodes },
    };
    return (await client.call('save_chapters', { study: 's', name: 's', chapters: [chapter] }))
      .chapters[0];
  };
  assert.match((await save(10_000)).error, /take too long/);
  assert.ok((await save(2)).revision);
  const pgn = `[Variant "Tremendous"] [FEN "${fen}"] g7h8 ${'(g7h8) '.repeat(9000)}`;
  assert.match((await post(server, 'read_pgn', { pgn })).error, /take too long/);
});
