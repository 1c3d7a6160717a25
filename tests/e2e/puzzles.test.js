import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { PUZZLES, PUZZLE_FILE } from '../support/puzzles.js';
import { TREMOLO, answer, answers, output, run, scratch } from '../support/tremolo.js';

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
const IN_TWO = {
  id: '0000000c',
  variant: 'scottish',
  grade: 3,
  fen: '8/1K6/8/8/4k3/8/8/2q5 b - - 0 2',
  moves: ['e4d5', 'c1c6'],
  defence: ['b7a7', 'a7b8', 'b8a7'],
  mate: ['c6b5', 'd5c6', 'b5b7'],
};
const HEADER_2 = { ...HEADER, version: 2 };
const LOSING = PUZZLES.filter(({ variant }) => variant === 'losing');
// White could have mated in series 3.
const MISSED = '[Variant "Scottish Progressive"] 1. e4 2. e5 Ke7 3. a3 b3 c3 *\n';

const fileOf = (...objects) => objects.map((object) => `${JSON.stringify(object)}\n`).join('');
const gameFrom = (variant, fen) => `[Variant "${variant}"]\n[FEN "${fen}"]\n\n*\n\n`;
const mine = (games, ...flags) =>
  answers(['puzzles', '-', '--nodes=20000', ...flags], games).slice(1);

const afterMoves = (variant, fen, moves) =>
  answer('show', `--variant=${variant}`, `--fen=${fen}`, `--moves=${moves.join(' ')}`).fen;

test('every shipped series solution mates by the reference rules', () => {
  const series = PUZZLES.filter((puzzle) => !LOSING.includes(puzzle));
  for (const { variant, fen, moves, defence, mate } of series) {
    const start = mate ? afterMoves(variant, fen, [...moves, ...defence]) : fen;
    execFileSync(`${dirname(TREMOLO)}/bench/replay_mate`, [variant, start, ...(mate ?? moves)]);
  }
});

test('every released id still opens its position', () => {
  const released = readFileSync('tests/release/0.1.0/puzzle-ids.txt', 'utf8').match(/\w+/g);
  const fens = new Map(PUZZLES.map(({ id, fen }) => [id, fen]));
  const digest = createHash('sha256').update(released.map((id) => fens.get(id)).join('\n'));
  assert.equal(digest.digest('hex').slice(0, 16), 'bc335f4523437705');
});

test('no easy or medium Italian puzzle that is dealt mates in half of its moves', () => {
  const matesInHalf = ({ fen, moves }) => {
    const [board, side, castling, passed, clock, , played = 0] = fen.split(' ');
    const half = Math.floor(moves.length / 2);
    return [half, half - 1].some((length) => {
      const shorter = [board, side, castling, passed, clock, +played + length, played].join(' ');
      const flags = ['--variant=italian', `--fen=${shorter}`, '--nodes=20000', '--threads=1'];
      return length > 0 && answer('mate', ...flags, '--hash=1').verdict === 'mate';
    });
  };
  const easy = PUZZLES.filter(
    ({ variant, grade, mate }) => variant === 'italian' && grade < 3 && !mate,
  );
  const waiting = easy.filter(matesInHalf);
  assert.ok(waiting.some(({ id }) => id === '50ffb1b4'));
  assert.deepEqual(
    waiting.filter(({ retired }) => !retired),
    [],
  );
});

test('the shipped set passes the check, and fills every grade of every game', () => {
  const { valid, puzzles, grades, two_series: inTwo } = answer('puzzles', '--check', PUZZLE_FILE);
  assert.deepEqual([valid, puzzles], [true, PUZZLES.length]);
  for (const [variant, least] of Object.entries({
    losing: 50,
    tremendous: 25,
    italian: 25,
    scottish: 15,
  }))
    assert.ok(Math.min(...grades[variant]) >= least, variant);
  for (const variant of ['italian', 'scottish'])
    assert.ok(inTwo[variant].reduce((a, b) => a + b) >= 10, variant);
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

test('an Italian puzzle begins after its waiting moves', () => {
  const [puzzle] = mine(gameFrom('italian', '7k/8/8/8/8/8/8/KRR5 w - - 0 9'));
  assert.deepEqual([puzzle.grade, puzzle.moves.length], [1, 2]);
  assert.match(puzzle.fen, / 9 7$/);
});

test('--keep retires a puzzle of waiting moves, and keeps every id', () => {
  const waiting = { ...PUZZLES.find(({ id }) => id === '50ffb1b4'), retired: undefined };
  writeFileSync(`${scratch}/old.jsonl`, fileOf(HEADER, waiting, LADDER, KING_AND_PAWN));
  const flags = ['-', '--nodes=20000', '--keep=old.jsonl'];
  const [header, ...puzzles] = answers(['puzzles', ...flags], MISSED);
  assert.deepEqual(header, HEADER_2);
  for (const kept of [{ ...waiting, retired: true }, LADDER, KING_AND_PAWN])
    assert.deepEqual(
      puzzles.find(({ id }) => id === kept.id),
      kept,
    );
  assert.ok(puzzles.length > 3);
  const { status, stdout } = run(['puzzles', '-', '--keep=missing.jsonl'], MISSED);
  assert.deepEqual([status, stdout], [1, '']);
});

test('a mate in two series is mined with a shorter series, and the check proves it', () => {
  const game = gameFrom('scottish', IN_TWO.fen.replace(/2$/, '12'));
  const [puzzle] = mine(game, '--two-series');
  assert.deepEqual([puzzle.fen, puzzle.moves], [IN_TWO.fen, IN_TWO.moves]);
  assert.match(output(['puzzles', '--check=-'], fileOf(HEADER_2, puzzle)), /1 .*in two series/);
});

test('the check refuses a false mate in two series', () => {
  // The stored defence walks into a mate that the key does not force.
  const helped = { moves: ['e4d5', 'c1c5'], defence: ['b7b8', 'b8a8', 'a8b8'] };
  const slow = { fen: '7k/8/8/8/8/8/8/KRR5 w - - 0 3', moves: ['b1b7', 'a1a2', 'a2a1'] };
  for (const [header, changes, message] of [
    [HEADER_2, { ...helped, mate: ['c5a5', 'd5c6', 'a5a6', 'a6b7'] }, /does not force mate/],
    [
      HEADER_2,
      { ...slow, defence: ['h8g8', 'g8h8', 'h8g8', 'g8h8'], mate: ['c1c8'] },
      /a mate in the first series/,
    ],
    [HEADER_2, { defence: ['b7a7'] }, /defence: expected one whole series/],
    [HEADER_2, { mate: undefined }, /mate: expected an array of 1 to 4/],
    [HEADER_2, { retired: 'yes' }, /retired: expected true or false/],
    [HEADER, {}, /the moves do not mate/],
  ]) {
    const { status, stderr } = run(
      ['puzzles', '--check=-'],
      fileOf(header, { ...IN_TWO, ...changes }),
    );
    assert.equal(status, 1, String(message));
    assert.match(stderr, message);
  }
});

const playPuzzle = (flags, ...lines) =>
  output(['play', '--seed=1', '--nodes=50000', ...flags], `${lines.join('\n')}\n`);

test('the terminal deals puzzles, and opens a retired one only by its id', () => {
  const easy = PUZZLES.filter(
    ({ variant, grade, mate, retired }) =>
      variant === 'italian' && grade === 1 && !mate && !retired,
  );
  const round = playPuzzle(['--variant=italian', '--puzzle=easy'], ...easy.map(() => 'puzzle'));
  assert.deepEqual(new Set(round.match(/(?<=Puzzle )\w+/g)), new Set(easy.map(({ id }) => id)));
  const { moves } = PUZZLES.find(({ id }) => id === '50ffb1b4');
  assert.match(
    playPuzzle(['--puzzle=50ffb1b4'], moves.join(' ')),
    /Mate must fall on the last move.*Solved!/s,
  );
  assert.match(run(['play', '--puzzle=easy']).stderr, /on the site/);
  assert.match(run(['play', '--variant=italian', '--puzzle=0']).stderr, /--puzzle: expected easy/);
});

test('the terminal answers a key with a defence, and takes a wrong series back', () => {
  const { id, variant, fen, moves } = PUZZLES.find(({ mate }) => mate);
  const flags = [`--puzzle=${id}`];
  const screen = playPuzzle(flags, moves.join(' '), 'fen');
  assert.match(screen, /in two series.*That series forces mate.\nTremolo defends with/s);
  const reached = `--fen=${screen.trimEnd().split('\n').at(-1)}`;
  const mate = answer('mate', `--variant=${variant}`, reached).moves;
  assert.match(playPuzzle(flags, moves.join(' '), mate.join(' ')), /Solved!/);
  let wrong = [];
  for (
    let now = fen;
    now.split(' ')[1] === fen.split(' ')[1];
    now = afterMoves(variant, fen, wrong)
  )
    wrong = [...wrong, answer('show', `--variant=${variant}`, `--fen=${now}`).legal[0].uci];
  const refused = playPuzzle(flags, wrong.join(' '), 'fen');
  assert.match(refused, /The escape: .*does not force mate in the next. Try again/s);
  assert.ok(refused.endsWith(`${fen}\n`));
});

test('the check names the line and the fault', () => {
  const withLadder = (changes) => fileOf(HEADER, { ...LADDER, ...changes });
  const withKing = (changes) => fileOf(HEADER, { ...KING_AND_PAWN, ...changes });
  for (const [file, message] of [
    ['', /it is empty/],
    [fileOf(LADDER), /line 1: a puzzle file begins with/],
    [fileOf({ ...HEADER, version: 3 }), /line 1: the file has version 3/],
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
