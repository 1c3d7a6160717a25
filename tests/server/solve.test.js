import assert from 'node:assert/strict';
import { statSync, truncateSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { after, test } from 'node:test';
import { connect, post, startServer } from '../support/server.js';
import { answer, run, scratch } from '../support/tremolo.js';

const ROOK_WINS = '8/8/8/8/2k5/8/8/R7 w - -';
const ENDLESS = '--nodes=1000000000000';

const server = await startServer({ args: ['--nodes=300000', '--hash=1'] });
after(() => server.stop());

const verdictsOf = ({ moves }) => Object.fromEntries(moves.map((move) => [move.san, move.verdict]));

test('the built-in proofs pass the checker without tables, and a look-up finds them', async () => {
  const files = [resolve('assets/openings.proof'), resolve('assets/large-openings.proof')];
  assert.ok(statSync(files[0]).size + statSync(files[1]).size < 2_000_000);
  const claims = files.flatMap((file) => answer('proof', 'verify', file).claims);
  assert.equal(claims.length, 15);
  const client = await connect(server);
  for (const { fen, verdict, wins_in } of claims) {
    const found = await client.call('look_up', { fen });
    assert.deepEqual([found.verdict, found.wins_in], [verdict, wins_in]);
  }
  const reply = { moves: ['e3', 'f5'] };
  const [best] = (await client.call('look_up', reply)).moves;
  const analysis = await client.call('analyse', reply);
  assert.ok(analysis.mate > 0 && analysis.moves[0] === best.uci);
  const start = await client.call('look_up');
  const { e4, d4, d3, e3 } = verdictsOf(start);
  assert.deepEqual([e4, d4, d3, e3, start.verdict], ['loss', 'loss', 'loss', 'unknown', 'unknown']);
  const { d5, d6, b6 } = verdictsOf(await client.call('look_up', { moves: ['e3'] }));
  assert.deepEqual([d5, d6, b6], ['loss', 'loss', 'unknown']);
});

test('the toughest defence lasts as long as promised, and the winner keeps to one move', async () => {
  const client = await connect(server);
  const moves = ['e4'];
  let found = await client.call('look_up', { moves });
  const promised = found.wins_in;
  assert.equal(found.moves.at(-1).verdict, 'unknown');
  for (; found.moves.length > 0; found = await client.call('look_up', { moves })) {
    if (moves.length % 2) assert.equal(found.moves[0].verdict, 'win');
    else assert.ok(found.moves.every((move) => move.verdict === 'loss' && move.proof_nodes > 0));
    moves.push(found.moves[0].uci);
  }
  assert.equal((await client.call('position', { moves })).result, '0-1');
  assert.equal(Math.floor(moves.length / 2), promised);
});

test('a solved position can be explored, by anyone; an open one stays unknown', async () => {
  const [client, other] = [await connect(server), await connect(server)];
  const line = { fen: `${ROOK_WINS} 0 1` };
  const before = await other.call('look_up', line);
  assert.deepEqual([before.verdict, before.lacks_tables], ['unknown', true]);
  const solved = await client.call('solve', line);
  assert.equal(solved.verdict, 'win');
  const { verdict, proof_nodes, moves } = await other.call('look_up', line);
  assert.deepEqual([verdict, proof_nodes, moves[0].uci], ['win', solved.proof_nodes, solved.move]);
  assert.equal((await other.call('look_up', { fen: `${ROOK_WINS} 99 1` })).verdict, 'unknown');

  const open = await client.call('solve', { moves: ['e3'] });
  assert.deepEqual([open.verdict, open.standings.length], ['unknown', 20]);
});

test('what is solved outlasts a restart, and commands share it', async () => {
  const args = ['--nodes=300000', '--hash=1', `--store=${join(scratch, 'kept')}`];
  const first = await startServer({ args });
  const solved = await (await connect(first)).call('solve', { fen: `${ROOK_WINS} 0 1` });
  assert.equal(solved.verdict, 'win');
  await first.stop('SIGKILL');
  const second = await startServer({ args });
  const client = await connect(second);
  const recalled = await client.call('solve', { fen: `${ROOK_WINS} 0 1` });
  assert.deepEqual([recalled.nodes, recalled.wins_in], [0, solved.wins_in]);
  assert.equal(answer('solve', `--fen=${ROOK_WINS} 0 1`, args[2]).nodes, 0);

  const kings = '8/8/8/3k4/8/8/8/K7 w - - 0 1';
  const verdicts = async (...fens) =>
    (await client.call('verdicts', { fens })).values.map(({ verdict }) => verdict);
  assert.deepEqual(await verdicts(kings, `${ROOK_WINS} 0 9`), ['unknown', 'win']);
  answer('solve', `--fen=${kings}`, '--tables=none', '--hash=16', args[2]);
  assert.deepEqual(await verdicts(kings), ['draw']);
  assert.match((await client.ask('verdicts', { fens: [kings, 'x'] })).error, /fens: number 2/);
  await second.stop();
});

test('a drawn game and a repeated position are told, and bad requests refused', async () => {
  const client = await connect(server);
  const shuffle = ['Nf3', 'Nf6', 'Ng1', 'Ng8'];
  assert.ok((await client.call('look_up', { moves: [...shuffle, 'Nf3'] })).has_repeats);
  const drawn = await client.call('look_up', { moves: [...shuffle, ...shuffle] });
  assert.deepEqual([drawn.verdict, drawn.moves], ['draw', []]);
  assert.match((await client.ask('look_up', { variant: 'italian' })).error, /only Losing Chess/);
  assert.match((await client.ask('solve', { within: 2 })).error, /within: it is for series games/);
  for (const name of ['solve', 'look_up']) {
    assert.match((await client.ask(name, { moves: ['e5'] })).error, /e5/);
    assert.match((await post(server, name)).error, /WebSocket/);
  }
  assert.match((await client.ask('solve', { ms: 60001 })).error, /ms: .* 60000/);
});

test('a game between two people gets no help', async () => {
  const [white, black] = [await connect(server), await connect(server)];
  const game = (await white.call('create', { opponent: 'friend', color: 'white' })).game.id;
  await black.call('join', { game });
  await white.call('move', { game, ply: 0, moves: ['e4'] });
  for (const name of ['solve', 'look_up'])
    assert.equal((await black.ask(name, { moves: ['e4'] })).status, 403);
  const lines = [['e4'], ['e4', 'b5'], ['d4']];
  const positions = await Promise.all(lines.map((moves) => black.call('position', { moves })));
  const { values } = await black.call('verdicts', { fens: positions.map(({ fen }) => fen) });
  assert.equal(values.map(({ verdict }) => verdict).join(), 'unknown,unknown,win');
});

test('solving reports progress, and ends on request or with its client', async (t) => {
  const busy = await startServer({ args: [ENDLESS, '--threads=1', '--hash=1'] });
  t.after(() => busy.stop());
  // Ten searches of one key may have begun, and further ones wait for them to end.
  const clients = [await connect(busy)];
  while (clients.length < 12) clients.push(await connect(busy, clients[0].key));
  const replies = [];
  for (const [index, client] of clients.entries()) {
    replies.push(client.ask('solve'));
    await (index < 10 ? client.next((message) => message.progress) : client.call('ping'));
  }
  const [first, second] = clients;
  const [eleventh, twelfth] = clients.slice(10);
  assert.equal((await eleventh.call('look_up', { moves: ['e4'] })).verdict, 'win');
  assert.ok(!eleventh.messages.some((message) => message.progress));

  await first.call('stop_analysis');
  assert.equal((await replies[0]).status, 409);
  assert.equal((await eleventh.next((message) => message.progress)).progress.standings.length, 20);
  second.socket.terminate();
  await twelfth.next((message) => message.progress);
  for (const client of clients.slice(3)) client.socket.terminate();
  await clients[2].next((message) => message.progress?.nodes > 0);
});

test('tables value every move at the clock, and a damaged one is named', async (t) => {
  const dir = join(scratch, 'two-men');
  answer('tables', 'build', '--men', '2', '--dir', dir);
  truncateSync(join(dir, 'KvQ.table'), 30);
  const endings = await startServer({ args: [`--tables=${dir}`] });
  t.after(() => endings.stop());
  const client = await connect(endings);
  const fen = `${ROOK_WINS} 0 1`;
  const found = await client.call('look_up', { fen });
  const { dtw, legal } = answer('tables', 'probe', '--dir', dir, '--fen', fen);
  const byMove = (a, b) => a.uci.localeCompare(b.uci);
  assert.deepEqual(
    found.moves.map(({ uci, wins_in, table }) => ({ uci, wins_in, ...table })).sort(byMove),
    legal
      .map(({ dtw, ...move }) => ({ ...move, wins_in: dtw && Math.floor(Math.abs(dtw) / 2) }))
      .sort(byMove),
  );
  assert.deepEqual([found.wins_in, found.moves[0].wins_in], [dtw / 2, dtw / 2]);
  assert.deepEqual([found.verdict, found.lacks_tables], ['win', false]);
  assert.ok((await client.call('analyse', { fen })).score > 19000);
  const late = await client.call('look_up', { fen: `${ROOK_WINS} 99 1` });
  assert.deepEqual([late.verdict, late.moves[0].verdict, late.table.wdl], ['draw', 'draw', 2]);
  assert.match((await client.ask('look_up', { fen: '8/8/8/8/2k5/8/8/Q7 w' })).error, /KvQ\.table/);
  assert.match(run(['serve', '--port=0', '--tables=nowhere']).stderr, /nowhere has no full set/);
});

test('with one man more than the tables hold, a capture into them has a verdict', async (t) => {
  const dir = join(scratch, 'whole-two-men');
  answer('tables', 'build', '--men', '2', '--dir', dir);
  const endings = await startServer({ args: [`--tables=${dir}`] });
  t.after(() => endings.stop());
  const client = await connect(endings);
  // Rxa2 leaves a rook against a king, which wins; with Black to move, nothing can be captured.
  const board = '8/8/8/8/5k2/8/n7/R7';
  const { moves, ...position } = await client.call('look_up', { fen: `${board} w` });
  const { dtw } = answer('tables', 'probe', '--dir', dir, '--fen=8/8/8/8/5k2/8/R7/8 b');
  const { verdict, wins_in, at_least, needs_tables, proof_nodes, table } = position;
  assert.deepEqual(
    [verdict, wins_in, at_least, needs_tables, proof_nodes, table],
    ['win', (1 - dtw) / 2, false, true, null, null],
  );
  assert.deepEqual(
    moves.map((move) => [move.san, move.verdict, move.needs_tables]),
    [['Rxa2', 'win', true]],
  );
  assert.equal((await client.call('look_up', { fen: `${board} b` })).verdict, 'unknown');
  // Kxa2 leaves two kings, which draw.
  const kings = await client.call('look_up', { fen: '8/8/8/8/5k2/8/n7/K7 w' });
  assert.deepEqual([kings.verdict, kings.wins_in, kings.needs_tables], ['draw', null, true]);
});
