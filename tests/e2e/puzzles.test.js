import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { PUZZLES, PUZZLE_FILE } from '../support/puzzles.js';
import { TREMOLO, answer, answers, output, run } from '../support/tremolo.js';

const HEADER = { format: 'tremolo-puzzles', version: 1 };
const LADDER = {
  id: '0000000a',
  variant: 'scottish',
  grade: 1,
  fen: '7k/8/8/8/8/8/8/KRR5 w - - 0 3',
  moves: ['b1b7', 'c1c8'],
};
// Kb4 and Kd4 give the king away at once, and a step back does so a move later.
const WAITS = ['c3b2', 'c3c2', 'c3d2'];
const KING_AND_PAWN = {
  id: '0000000b',
  variant: 'losing',
  grade: 1,
  fen: '8/8/8/2p5/8/2K5/8/8 w - - 0 1',
  moves: ['c3b4', 'c5b4'],
  also: [[...WAITS, 'c3d4']],
};
const LOSING = PUZZLES.filter(({ variant }) => variant === 'losing');
// White could have mated in series 3.
const MISSED = '[Variant "Scottish Progressive"] 1. e4 2. e5 Ke7 3. a3 b3 c3 *\n';

const fileOf = (...objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join('');
const gameFrom = (variant, fen) => `[Variant "${variant}"]\n[FEN "${fen}"]\n\n*\n\n`;
const mine = (games, ...flags) =>
  answers(['puzzles', '-', '--nodes=20000', ...flags], games).slice(1);

test('every shipped series solution mates by the reference rules', () => {
  for (const { variant, fen, moves } of PUZZLES.filter((puzzle) => !LOSING.includes(puzzle)))
    execFileSync(`${dirname(TREMOLO)}/bench/replay_mate`, [variant, fen, ...moves]);
});

test('the shipped set passes the check, and fills every grade of every game', () => {
  const { valid, puzzles, grades } = answer('puzzles', '--check', PUZZLE_FILE);
  assert.deepEqual([valid, puzzles], [true, PUZZLES.length]);
  for (const [variant, least] of Object.entries({
    losing: 50,
    tremendous: 25,
    italian: 25,
    scottish: 15,
  }))
    assert.ok(Math.min(...grades[variant]) >= least, variant);
});

test('a tenth of the shipped Losing puzzles are proved afresh', () => {
  const sample = LOSING.filter((_, index) => index % 10 === 0);
  const [{ valid, puzzles }] = answers(
    ['puzzles', '--check=-', '--prove'],
    fileOf(HEADER, ...sample),
  );
  assert.deepEqual([valid, puzzles], [true, sample.length]);
});

test('proving finds a winning move left out, and a wrong one let in', () => {
  const prove = (changes, ...flags) =>
    run(
      ['puzzles', '--check=-', '--prove', ...flags],
      fileOf(HEADER, { ...KING_AND_PAWN, ...changes }),
    );
  assert.equal(prove({}).status, 0);
  assert.equal(prove({ also: [WAITS], unsettled: [['c3d4']] }).status, 0);
  for (const [{ status, stderr }, message] of [
    [prove({ also: [WAITS] }), /puzzle 0000000b: move 1: c3d4 wins too/],
    [prove({ also: [[...WAITS, 'c3d4', 'c3b3']] }), /move 1: c3b3 does not win/],
    [
      prove({ also: undefined, ...LOSING.at(-1) }, '--nodes=1'),
      /was not settled within the limits/,
    ],
  ]) {
    assert.equal(status, 1, String(message));
    assert.match(stderr, message);
  }
});

test('a Losing win is mined with its other winning moves, though it was missed', () => {
  const fen = 'r1b1k1n1/1pp2p1p/n7/8/8/8/1q1R1b1P/7R w - - 0 16';
  const puzzles = mine(`[FEN "${fen}"] 16. Rxb2 *`, '--nodes=400000');
  const puzzle = puzzles.find((puzzle) => puzzle.fen === fen);
  assert.deepEqual(
    [puzzle.moves[0], puzzle.also[0], puzzle.also[1].length > 0],
    ['d2f2', [], true],
  );
  output(['puzzles', '--check=-', '--prove'], fileOf(HEADER, ...puzzles));
});

test('a mate is mined once, also one that was missed, and the file passes the check', () => {
  const args = ['puzzles', '-', '--nodes=20000', '--seed=3'];
  const games = `${MISSED}\n${MISSED}\n[Variant "Antichess"] 1. e3 *\n`;
  const file = output(args, games);
  assert.equal(output(args, games), file);
  const [header, ...puzzles] = file.trim().split('\n').map(JSON.parse);
  assert.deepEqual(header, HEADER);
  assert.deepEqual(
    puzzles.filter(({ fen }) => fen.endsWith(' 3')).map(({ moves }) => moves),
    [['d1h5', 'h5e5']],
  );
  assert.match(output(['puzzles', '--check=-'], file), /^\d good puzzle/);
});

test('a long mate is hard, and its end makes an easier puzzle when that grade is full', () => {
  const promotion = (board) => gameFrom('scottish', `${board} w - - 0 9`);
  const games = ['7k/8/8/8/8/8/P7/KR6', '7k/8/8/8/8/8/2P5/K2R4'].map(promotion).join('');
  const [easier, whole] = mine(games, '--per-grade=1');
  assert.deepEqual([whole.grade, whole.moves.length], [3, 6]);
  assert.ok(easier.grade < 3 && easier.moves.length < 6);
  assert.match(easier.fen, / 9 [1-4]$/);
});

test('Italian waiting moves do not raise the grade', () => {
  const [puzzle] = mine(gameFrom('italian', '7k/8/8/8/8/8/8/KRR5 w - - 0 9'));
  assert.deepEqual([puzzle.grade, puzzle.moves.length], [1, 9]);
});

test('the check names the line and the fault', () => {
  const withLadder = (changes) => fileOf(HEADER, { ...LADDER, ...changes });
  const withKing = (changes) => fileOf(HEADER, { ...KING_AND_PAWN, ...changes });
  for (const [file, message] of [
    ['', /it is empty/],
    [fileOf(LADDER), /line 1: a puzzle file begins with/],
    [fileOf({ ...HEADER, version: 2 }), /line 1: the file has version 2/],
    [`${fileOf(HEADER)}{"id"`, /line 2: bad JSON/],
    [withLadder({ fen: undefined }), /line 2: expected id, .*fen/],
    [withLadder({ id: 'first' }), /id: expected 8 hexadecimal/],
    [withLadder({ grade: 5 }), /grade: expected 1 to 4/],
    [withKing({ moves: ['c3b3', 'c5c4', 'b3c4'], also: undefined }), /the moves do not win/],
    [withKing({ also: [['c3c5']] }), /also: c3c5: /],
    [withKing({ unsettled: ['c3b3'] }), /unsettled: expected an array for each/],
    [withLadder({ moves: [7] }), /moves: expected strings/],
    [withLadder({ moves: ['b1b7'] }), /the moves do not mate/],
    [withLadder({ moves: ['c1c8', 'h8h7'] }), /h8h7 is no legal move of the series/],
    [withLadder({ variant: 'italian' }), /c1c8: a check is allowed only/],
    [fileOf(HEADER, LADDER, { ...LADDER, id: '0000000b' }), /line 3: it repeats puzzle 0000000a/],
  ]) {
    const { status, stderr } = run(['puzzles', '--check=-'], file);
    assert.equal(status, 1, String(message));
    assert.match(stderr, message);
  }
  const fromWindows = `\ufeff${withLadder({})}\n`.replaceAll('\n', '\r\n');
  assert.match(output(['puzzles', '--check=-'], fromWindows), /^1 good puzzle,/);
});

test('a bad game ends the mining, and keeps what was found', () => {
  const { status, stdout, stderr } = run(['puzzles', '-', '--nodes=20000'], `${MISSED}\n1. e5 *`);
  assert.equal(status, 1);
  assert.match(stderr, /game 2/);
  assert.match(stdout, /h5e5/);
  assert.equal(run(['puzzles']).status, 2);
  assert.equal(run(['puzzles', '--prove', 'a.pgn']).status, 2);
  assert.equal(run(['puzzles', '--check=a', 'b.pgn']).status, 2);
});
