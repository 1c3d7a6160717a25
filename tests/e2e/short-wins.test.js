import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { answer, answers, output, run, scratch, TREMOLO } from '../support/tremolo.js';

const SMALL = ['solve', '--hash=16', '--threads=1', '--tables=none', '--store=none'];
const solve = (...args) => answer(...SMALL, ...args);
const lengths = ({ verdict, wins_in, none_within, shortest }) => [
  verdict,
  wins_in,
  none_within,
  shortest,
];
const ROOK = '8/8/8/3k4/8/8/8/R7 w - - 0 1';
const KINGS = '8/8/8/3k4/8/8/8/K7 w - - 0 1';
const LOST = '8/8/8/3k4/8/8/8/R7 b - - 0 1';

output(['tables', 'build', '--men=2', '--dir=two']);
const movesByTables = (fen) =>
  Math.floor(Math.abs(answer('tables', 'probe', '--dir=two', `--fen=${fen}`).dtw) / 2);

test('--within says whether a win is that short, and writes only such a proof', () => {
  const least = movesByTables(ROOK);
  const ask = (moves) => solve(`--fen=${ROOK}`, `--within=${moves}`, '--proof=rook.proof');
  assert.deepEqual(lengths(ask(least - 1)), ['unknown', null, least - 1, false]);
  assert.ok(!existsSync(join(scratch, 'rook.proof')));
  assert.equal(ask(least).wins_in, least);
  assert.equal(answer('proof', 'verify', 'rook.proof').wins_in, least);
  assert.match(output([...SMALL, `--fen=${ROOK}`, '--within=3']), /cannot force a win within 3\./);
  for (const fen of [KINGS, LOST]) {
    assert.deepEqual(lengths(solve(`--fen=${fen}`, '--within=999')), ['unknown', null, 999, false]);
  }
});

test('a long win is found within its bound, and a limit leaves the rest open', () => {
  const found = solve('--moves=e3 Na6', '--within=18');
  assert.ok(found.verdict === 'win' && found.wins_in <= 18 && found.none_within < found.wins_in);
  const open = solve('--within=40', '--nodes=100000');
  assert.ok(open.verdict === 'unknown' && open.none_within > 0 && open.none_within < 40);
});

test('a stalemate wins in fewer moves than the winner has men', () => {
  const moves = '--moves=e3 d5 Qg4 Bxg4 Kd1 Bxd1 a4 Bxc2 Na3 Bxa4 b3 Bxb3';
  assert.deepEqual(lengths(solve(moves, '--shorten')), ['win', 9, 8, true]);
});

test('--shorten says whether the win, or the loss, is the shortest', () => {
  for (const [fen, verdict] of [
    [ROOK, 'win'],
    [LOST, 'loss'],
  ]) {
    const least = movesByTables(fen);
    for (const tables of ['--tables=none', '--tables=two']) {
      const shortened = solve(`--fen=${fen}`, '--shorten', tables);
      assert.deepEqual(lengths(shortened), [verdict, least, least - 1, true]);
    }
  }
  assert.deepEqual(lengths(solve(`--fen=${KINGS}`, '--shorten')), ['draw', null, 0, false]);
  assert.equal(solve('--moves=e4', '--shorten', '--nodes=100000').shortest, false);
});

test('tables without distances to win give no length, and the search finds it', () => {
  output(['tables', 'build', '--men=2', '--dir=old']);
  const distances = readdirSync(join(scratch, 'old')).filter((name) => /dtw/.test(name));
  assert.ok(distances.length > 0);
  for (const name of distances) rmSync(join(scratch, 'old', name));
  const least = movesByTables(ROOK);
  const old = (...args) => solve('--tables=old', ...args);
  assert.equal(old(`--fen=${ROOK}`).at_least, true);
  assert.equal(old(`--fen=${ROOK}`, `--within=${least - 1}`).verdict, 'unknown');
  assert.equal(old(`--fen=${ROOK}`, '--shorten', '--proof=old.proof').shortest, true);
  const { wins_in, at_least } = answer('proof', 'verify', 'old.proof', '--tables=old');
  assert.deepEqual([wins_in, at_least], [least, false]);
  const opening = old('--moves=e3 Na6', '--within=18');
  assert.deepEqual([opening.verdict, opening.at_least], ['win', false]);
});

test('a stored answer is given only where it answers the question', () => {
  const stored = (...args) => solve('--store=kept', ...args);
  const { wins_in } = stored(`--fen=${ROOK}`);
  assert.equal(stored(`--fen=${ROOK}`, `--within=${wins_in}`).nodes, 0);
  assert.deepEqual(lengths(stored(`--fen=${ROOK}`, '--within=4')), ['unknown', null, 4, false]);
  stored(`--fen=${LOST}`);
  const lost = stored(`--fen=${LOST}`, '--within=30');
  assert.deepEqual([lost.verdict, lost.none_within, lost.nodes], ['unknown', 30, 0]);
});

test('each line of a file gets its own limits and its own answer', () => {
  const start = answer('show').fen;
  const lines = ['# Endings', start, '', '8/8/8/3k4/8/8/8/R7 w - - id "rook";', '8/8 w', ROOK];
  writeFileSync(join(scratch, 'set.epd'), `\ufeff${lines.join('\r\n')}`);
  const args = [...SMALL, '--store=file', '--nodes=1000000', '--json', 'set.epd'];
  const { status, stdout, stderr } = run(args);
  const [open, won, bad, again] = stdout.trim().split('\n').map(JSON.parse);
  assert.deepEqual(
    [open.fen, open.verdict, won.fen, won.verdict, again.verdict, again.nodes],
    [start, 'unknown', ROOK, 'win', 'win', 0],
  );
  assert.equal(status, 1);
  assert.match(bad.error, /^set\.epd: line 5: /);
  assert.match(stderr, /set\.epd: line 5: /);
  const timed = answers([...SMALL, '--time=0.1', '-'], `${start}\n${start}\n`);
  assert.deepEqual(
    timed.map(({ nodes }) => nodes > 0),
    [true, true],
  );
});

test('a file may hold positions of a series game', () => {
  const fen = '7k/8/6K1/8/8/8/8/R7 w - - 0 1';
  const [mate] = answers(['solve', '--variant=italian', '--within=1', '-'], `${fen}\n`);
  assert.deepEqual([mate.fen, mate.verdict, mate.moves], [fen, 'win', ['a1a8']]);
});

test('an interruption ends the whole file', async () => {
  writeFileSync(join(scratch, 'long.fen'), `${ROOK}\n${`${answer('show').fen}\n`.repeat(3)}`);
  const args = [...SMALL, '--checkpoint=none', '--json', 'long.fen'];
  const child = spawn(TREMOLO, args, { cwd: scratch, stdio: ['ignore', 'pipe', 'ignore'] });
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  assert.equal((await once(child, 'exit'))[0], 1);
});

test('what makes no sense is refused', () => {
  writeFileSync(join(scratch, 'empty.fen'), '# Nothing\n');
  for (const [args, status, message] of [
    [['--within=0'], 2, /--within: expected/],
    [['empty.fen', '--proof=a'], 2, /--proof is for one position/],
    [['empty.fen', '--checkpoint=a'], 2, /--checkpoint is for one position/],
    [['--moves', 'e4', 'e5'], 2, /unexpected "e5".*quotes/],
    [['empty.fen'], 1, /empty\.fen holds no FEN/],
    [['empty.fen', 'missing.fen'], 1, /missing\.fen: No such file/],
  ]) {
    const result = run([...SMALL, ...args]);
    assert.equal(result.status, status, args.join(' '));
    assert.match(result.stderr, message);
  }
});
