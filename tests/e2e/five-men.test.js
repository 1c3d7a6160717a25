// Tables of five men, and folders that hold only some of the tables.
import assert from 'node:assert/strict';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { answer, answers, output, run, scratch } from '../support/tremolo.js';

const ENDING = 'RRRvNN';
const QUIET = '8/R1R5/2R5/8/8/8/5n2/5n2 w';
const SIX_MEN = '8/R1R5/2R5/8/8/8/5R2/5n1n b';

function copyWithout(from, to, ...endings) {
  cpSync(join(scratch, from), join(scratch, to), { recursive: true });
  for (const ending of endings) rmSync(join(scratch, to, `${ending}.table`));
}

before(() => {
  assert.equal(answer('tables', 'build', '--dir=five', ENDING).tables, 6);
  copyWithout('five', 'four', ENDING);
});

let seed = 1;
const below = (bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;

function randomFen(men) {
  const board = Array(64).fill('1');
  for (const man of men) {
    const empty = [...board.keys()].filter((square) => board[square] === '1');
    board[empty[below(empty.length)]] = man;
  }
  const ranks = board.join('').replace(/.{8}(?!$)/g, '$&/');
  return `${ranks.replace(/1+/g, (gap) => gap.length)} ${'wb'[below(2)]}`;
}

test('values follow from their moves, and the solver without tables agrees', () => {
  const fens = Array.from({ length: 300 }, (_, i) => randomFen(i % 2 ? 'RRRnn' : 'rrrNN'));
  const found = answers(['tables', 'probe', '--dir=five', '--file=-'], fens.join('\n'));
  for (const { fen, wdl, dtz, dtw, legal } of found) {
    assert.deepEqual([wdl, dtz, dtw], [legal[0].wdl, legal[0].dtz, null], fen);
  }
  const stored = found.filter(({ dtz }) => Math.abs(dtz) > 1).slice(0, 12);
  const solved = stored.filter(({ fen, verdict }) => {
    const said = answer('solve', `--fen=${fen}`, '--tables=none', '--nodes=30000').verdict;
    assert.ok(said === verdict || said === 'unknown', fen);
    return said === verdict;
  });
  assert.ok(solved.length > 3);
});

test('the solver names the table that would help it, and then uses it', () => {
  const solve = (tables) => answer('solve', `--fen=${QUIET}`, `--tables=${tables}`, '--nodes=500');
  const [wanted] = solve('four').helpful_endings;
  assert.ok(wanted.ending === ENDING && wanted.nodes > 400);
  const text = output(['solve', `--fen=${QUIET}`, '--tables=four', '--nodes=500']);
  assert.match(text, /saved most nodes: RRRvNN \(\d+\)/);
  const { verdict, proof_nodes, helpful_endings } = solve('five');
  assert.deepEqual([verdict, proof_nodes, helpful_endings], ['win', 1, []]);
  const { score } = answer('analyse', `--fen=${QUIET}`, '--tables=five', '--nodes=1');
  assert.ok(score > 19000);
});

test('a proof, the store and a checkpoint know which tables they rest on', () => {
  const solve = (tables, ...flags) => ['solve', `--fen=${SIX_MEN}`, `--tables=${tables}`, ...flags];
  const flags = ['--store=kept', '--nodes=500'];
  const proved = answer(...solve('five', ...flags, '--proof=six.proof', '--checkpoint=six.saved'));
  assert.deepEqual([proved.verdict, proved.at_least], ['loss', true]);
  assert.ok(answer('proof', 'verify', 'six.proof', '--tables=five').valid);
  assert.match(run(['proof', 'verify', 'six.proof', '--tables=four']).stderr, /5 men: RRRvNN/);
  assert.match(run(solve('four', '--checkpoint=six.saved')).stderr, /needs the table of RRRvNN/);
  assert.equal(answer(...solve('four', ...flags)).verdict, 'unknown');
  // More tables do no harm.
  output(['tables', 'build', '--dir=five', 'KvQ']);
  assert.equal(answer(...solve('five', ...flags)).nodes, 0);
  assert.equal(answer(...solve('five', '--checkpoint=six.saved')).verdict, 'loss');
});

test('a table is left out when its captures lead to one that is missing', () => {
  copyWithout('five', 'gap', 'RRvNN');
  const args = ['solve', `--fen=${QUIET}`, '--tables=gap', '--nodes=500'];
  assert.match(run(args).stderr, /RRvNN\.table is missing, .* such as RRRvNN/);
  assert.equal(answer(...args).verdict, 'unknown');
});

test('a table serves without those of its promotions', () => {
  output(['tables', 'build', '--dir=pawn', 'KvP']);
  copyWithout('pawn', 'no-rook', 'KvR');
  // Only the rook wins.
  const fen = '8/P7/8/8/8/8/8/7k w - - 0 1';
  const flags = [`--fen=${fen}`, '--tables=no-rook', '--nodes=100'];
  const { verdict, move } = answer('solve', ...flags);
  assert.deepEqual([verdict, move], ['win', null]);
  assert.equal(run(['analyse', ...flags]).status, 0);
  const game = `[Variant "Antichess"]\n[FEN "${fen}"]\n\n1. a8=Q *`;
  const review = output(['analyse', '-', '--tables=no-rook', '--nodes=100'], game);
  assert.match(review, /Throws away a proved win/);
  assert.doesNotMatch(review, /\(1\. a8=[^R]/);
});
