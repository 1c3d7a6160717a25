// The site's `review`, which runs the same reviewer as `analyse`.
import assert from 'node:assert/strict';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { after, test } from 'node:test';
import { connect, http, post, startServer } from '../support/server.js';
import { answers, output } from '../support/tremolo.js';

const NODES = '--nodes=20000';
const BUILT_IN = ['openings', 'large-openings'].map(
  (name) => `--known=${resolve(`assets/${name}.proof`)}`,
);

const server = await startServer({ args: [NODES, '--threads=1'] });
after(() => server.stop());

const GAMES = {
  losing: 'e3 b5 Bxb5 Bb7 Bxd7 Bxg2 Bxe8 Bxh1 Bxf7 Qxd2 Bxg8 Qxe3 fxe3 Rxg8 Qd7 Nxd7 h3 a5',
  scottish: 'e4 e5 Nc6 Bc4 Qh5 a3 a6 a5 a4 h6',
};

const movetext = (pgn) => pgn.split('\n\n')[1].replaceAll('\n', ' ').trim();
const annotate = (pgn, nodes = NODES) => output(['analyse', '-', nodes], pgn);

test('the site and the command give the same turns and PGN under the same node limit', async () => {
  const client = await connect(server);
  for (const [variant, moves] of Object.entries(GAMES)) {
    const { turns, graph, better_san, pgn } = await client.call('review', {
      variant,
      moves: moves.split(' '),
    });
    const command = ['analyse', '-', NODES, `--variant=${variant}`, ...BUILT_IN];
    const [game] = answers(command, moves);
    assert.equal(movetext(pgn), movetext(output(command, moves)));
    assert.deepEqual(turns, game.turns);
    assert.ok(turns.some(({ mark }) => mark));
    assert.deepEqual(
      graph.slice(1),
      turns.map((turn) => Math.round(1000 * turn.eval.expected)),
    );
    assert.deepEqual(
      better_san.map((san) => san.length),
      turns.map(({ better }) => better.length),
    );
  }
});

test('a review is written with its verdicts', async () => {
  const client = await connect(server);
  const { pgn } = await client.call('review', { fen: '8/8/8/5p2/8/5K2/8/8 w', moves: ['Kf4'] });
  assert.match(
    movetext(pgn),
    /^1\. Kf4# \$4 { Throws .* \[%review 1 mark=blunder before=win after=loss nag=4 better=f3[eg]4\S* added=[12]] } \(1\. K[eg]4/,
  );
});

test('a series that allows mate names it, also where the game ends before it', async () => {
  const client = await connect(server);
  const line = { variant: 'italian', moves: ['e4', 'a6', 'a5'] };
  const { nodes } = await client.call('read_pgn', {
    pgn: (await client.call('review', line)).pgn,
  });
  const last = nodes.findIndex(({ san }) => san === 'a5');
  const [, mate] = /^Allows mate\. \[%review 1 .*mate=(\S+)]/.exec(nodes[last].comment);
  const end = await client.call('position', {
    ...line,
    moves: [...line.moves, ...mate.split(',')],
  });
  assert.equal(end.result, '1-0');
  assert.ok(!nodes.some(({ parent }) => parent === last), 'the main line is no longer');
});

test('a second review replaces all that the first one wrote', () => {
  for (const [variant, moves] of Object.entries(GAMES)) {
    const bare = `[Variant "${variant}"]\n\n${moves} *`;
    const first = annotate(bare, '--nodes=1000');
    assert.notEqual(first, annotate(bare));
    assert.equal(annotate(first), annotate(bare));
  }
});

test("a second review leaves what has become the user's, and survives a forged command", () => {
  const again = (moves) => movetext(annotate(`[FEN "8/8/8/2p5/8/2K5/8/8 w"]\n\n${moves} *`));
  const command = (fields) => `{ mine [%review 1 mark=mistake ${fields}] }`;
  const old = command('nag=2 better=c3c2,c5c4,c2b2 added=3');
  assert.match(
    again(`1. Kb3 $2 $14 ${old} (1. Kc2 c4 2. Kb2)`),
    /^1\. Kb3 \$14 \$4 { mine Throws[^(]*\(1\. K[bd]4[^(]*$/,
  );
  assert.match(
    again(`1. Kb3 $1 ${old} (1. Kc2 c4 { kept } 2. Kb2)`),
    /^1\. Kb3 \$1 {.*\(1\. Kc2 c4 { kept }\)/,
  );
  assert.match(
    again(`1. Kb3 $2 ${command('better=c3c2')} (1. Kc2)`),
    /^1\. Kb3 \$2 {.*\(1\. Kc2\)/,
  );
  for (const fields of ['better=c3b3,c5c4 added=999', 'better=,,, added=2 nag=', 'added=-1 better'])
    assert.match(again(`1. Kb3 ${command(fields)} c4`), /^1\. Kb3 \$4 .* 1\.\.\. c4 /);
});

test("a review uses the site's proofs, and what it proves is kept", async () => {
  const client = await connect(server);
  const [first] = (await client.call('review', { moves: ['d4'] })).turns;
  assert.deepEqual([first.mark, first.after], ['blunder', 'loss']);

  const fen = '8/8/8/2p5/8/2K5/8/7N w';
  assert.equal((await client.call('look_up', { fen })).verdict, 'unknown');
  const { turns, better_san } = await client.call('review', { fen, moves: ['Kb3'] });
  assert.ok(turns[0].throws_win);
  assert.match(better_san[0][0], /^K[bd]4$/);
  assert.equal((await client.call('look_up', { fen })).verdict, 'win');
});

test('a review ignores findings and proofs, and refuses a bad line', async () => {
  const client = await connect(server);
  const line = { variant: 'italian', moves: ['e4'] };
  assert.deepEqual(
    await client.call('review', { ...line, findings: [{ score: 900 }, null], proofs: [] }),
    await client.call('review', line),
  );
  assert.deepEqual((await client.call('review')).turns, []);
  assert.match((await client.ask('review', { moves: ['e5'] })).error, /e5/);
});

test('a review over HTTP is the same as over the WebSocket', async () => {
  const line = { variant: 'italian', moves: ['e4', 'e5', 'f6'] };
  const expected = await (await connect(server)).call('review', line);
  assert.equal(expected.turns.length, 2);
  assert.deepEqual(await post(server, 'review', line), expected);
  assert.deepEqual((await http(server, '/api/review', { method: 'POST', body: '' })).status, 200);
  assert.match((await post(server, 'review', { moves: ['e5'] })).error, /e5/);
});

// It is refused, and then waits, until its key's other searches have ended.
async function solveOnceAdmitted(client) {
  const begun = client.next((message) => message.progress);
  while ((await Promise.race([client.ask('solve'), begun])).error) await sleep(50);
}

// The reviews would never end by themselves.
test('a review over HTTP ends when its client hangs up', { timeout: 120_000 }, async (t) => {
  const busy = await startServer({ args: ['--nodes=1000000000000', '--threads=2', '--hash=1'] });
  t.after(() => busy.stop());
  const body = JSON.stringify({ variant: 'tremendous' });
  const clients = Array.from({ length: 33 }, () => new AbortController());
  const solver = await connect(busy);
  const headers = { authorization: `Bearer ${solver.key}` };
  const replies = clients.map(({ signal }) =>
    fetch(`${busy.url}/api/review`, { method: 'POST', headers, body, signal }).catch(() => null),
  );
  assert.equal((await Promise.race(replies)).status, 503);
  for (const client of clients) client.abort();
  await solveOnceAdmitted(solver);
});

test('a review leaves out the position of a game in progress, and the turn after it', async () => {
  const [white, black, other] = await Promise.all([1, 2, 3].map(() => connect(server)));
  const game = (await white.call('create', { opponent: 'friend', color: 'white' })).game.id;
  await black.call('join', { game });
  await white.call('move', { game, ply: 0, moves: ['e4'] });
  const line = { moves: ['e4', 'a6'] };
  const { turns, graph } = await black.call('review', line);
  assert.deepEqual(
    graph.map((value) => value !== null),
    [true, false, false],
  );
  for (const { eval: score, mark, better, after } of turns)
    assert.deepEqual([score, mark, better, after], [null, null, [], 'unknown']);
  assert.equal((await other.call('review', line)).turns[1].before, 'win');
});

test('a long review shares its thread, reports progress, and yields to a new review', async () => {
  const [client, other] = [await connect(server), await connect(server)];
  const line = { moves: Array(5000).fill(['Nf3', 'Nf6', 'Ng1', 'Ng8']).flat() };
  const reply = client.ask('review', line);
  const { progress } = await client.next((message) => message.progress);
  assert.deepEqual(
    [progress.stage, progress.total, progress.graph.length],
    ['search', 20001, 20001],
  );
  assert.equal((await other.call('analyse')).moves.length, 1);
  assert.equal((await other.call('solve', { moves: ['e4'] })).verdict, 'win');
  assert.equal((await other.call('review', { moves: ['e3'] })).turns.length, 1);
  await client.call('analyse');
  assert.equal(await Promise.race([reply, client.call('ping').then(() => 'running')]), 'running');
  await client.call('stop_analysis', { only: 'search' });
  assert.equal(await Promise.race([reply, client.call('ping').then(() => 'running')]), 'running');
  const next = client.ask('review', line);
  await client.call('stop_analysis');
  assert.deepEqual([(await reply).status, (await next).status], [409, 409]);
});

test('only so many reviews wait, and each ends when its visitor leaves', async (t) => {
  const busy = await startServer({ args: ['--nodes=1000000000000', '--threads=2', '--hash=1'] });
  t.after(() => busy.stop());
  const solver = await connect(busy);
  const clients = await Promise.all(Array.from({ length: 33 }, () => connect(busy, solver.key)));
  const replies = clients.map((client) => client.ask('review', { variant: 'tremendous' }));
  assert.match((await Promise.race(replies)).error, /busy/);
  for (const { socket } of clients) socket.terminate();
  await solveOnceAdmitted(solver);
});
