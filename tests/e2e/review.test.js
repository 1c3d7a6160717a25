// `analyse` on games. The positions are decided by force, whatever the network.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeUci, squareRank } from 'chessops/util';
import { Antichess } from 'chessops/variant';
import { answer, answers, output, parseLines, run, seededRandom } from '../support/tremolo.js';

const ANALYSE = ['analyse', '-', '--nodes=20000'];
const ANALYSE_LONGER = ['analyse', '-', '--nodes=200000'];
const from = (fen, moves, variant = 'Antichess') =>
  `[Variant "${variant}"]\n[FEN "${fen}"]\n\n${moves} *\n\n`;
// The [%review] command is tested in tests/server/review.test.js.
const movetext = (pgn) =>
  pgn
    .split('\n\n')[1]
    .replaceAll('\n', ' ')
    .replace(/ { \[%review [^\]]*] }| \[%review [^\]]*]/g, '');
const turnsOf = (pgn) => answers(ANALYSE, pgn)[0].turns;

// Only Kb4 and Kd4 give the king away. After Kb3 Black gives up the pawn instead.
const KING_AND_PAWN = '8/8/8/2p5/8/2K5/8/8 w';

test('a thrown-away win is marked, and an only move is not', () => {
  const pgn = from(KING_AND_PAWN, '1. Kb3 c4 2. Kxc4');
  const written = movetext(output(ANALYSE, pgn));
  assert.match(
    written,
    /^1\. Kb3 \$4 { Throws away a proved win, and loses\. \[%eval #-1] } \(1\. K[bd]4 cx[bd]4#\)/,
  );
  assert.match(written, /1\.\.\. c4 { \[%eval #-1] } 2\. Kxc4# (\*|0-1)$/);
  const [first, ...rest] = turnsOf(pgn);
  assert.deepEqual([first.mark, first.misses_win, first.eval.mate], ['blunder', true, -1]);
  assert.deepEqual([first.before, first.after, first.throws_win], ['win', 'loss', true]);
  assert.match(first.better[0], /^c3[bd]4$/);
  assert.deepEqual(
    rest.map(({ mark }) => mark),
    [null, null],
  );
});

test('a last move is judged, though it ends the game', () => {
  const [stalemating] = turnsOf(from(KING_AND_PAWN, '1. Kc4'));
  assert.deepEqual([stalemating.mark, stalemating.eval.expected], ['blunder', 0]);
  const [drawing] = turnsOf(from('8/8/8/8/p7/8/1P6/7K w - - 99 90', '90. Kg1'));
  assert.deepEqual(drawing.eval, { score: 0, mate: null, expected: 0.5 });
});

test('a win is thrown away only where both sides of the move are proved', () => {
  const drawn = from('rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b - - 99 90', '90... Nf6');
  assert.match(
    movetext(output(ANALYSE_LONGER, drawn)),
    /Nf6 \$4 { Throws away a proved win, and draws/,
  );
  const unsettled = turnsOf('1. Nc3 e6 2. h3 *').at(-1);
  assert.deepEqual([unsettled.after, unsettled.throws_win], ['unknown', false]);
});

test('after a proved win, a move is marked only if it is proved not to win', () => {
  const e5 = answers(ANALYSE_LONGER, '1. h3 h5 2. Nf3 e5 *')[0].turns.at(-1);
  assert.deepEqual([e5.mark, e5.misses_win], [null, false]);
  // Each reply to 1. e4 gives up a win that is quick to prove.
  const games = ['a6', 'b5', 'd5', 'g5', 'h5', 'Nf6'].map((move) => `1. e4 ${move} *\n\n`);
  const turns = answers(ANALYSE_LONGER, games.join('')).map((game) => game.turns[1]);
  const unsettled = turns.filter(({ before, after }) => before === 'win' && after === 'unknown');
  assert.ok(unsettled.length > 0);
  for (const turn of unsettled) assert.deepEqual([turn.mark, turn.misses_win], [null, false]);
});

test('no move is marked in a position that is proved lost', () => {
  // Every move of White's after the first is made in a lost position, which one ply cannot see.
  const pgn = `1. e4 b5 2. Bxb5 Nf6 3. Bxd7 Nxe4 4. Bxe8 Qxd2 5. Qxd2 Nxf2 6. Kxf2 Rg8 7. Bxf7 c5
    8. Bxg8 g6 9. Bxh7 e5 10. Bxg6 e4 11. Bxe4 Nc6 12. Bxc6 Bb7 13. Bxb7 Rc8 14. Bxc8 a6
    15. Bxa6 c4 16. Bxc4 Ba3 17. Nxa3`;
  const [{ turns }] = answers(['analyse', '-', '--depth=1'], pgn);
  const lost = turns.filter(({ before }) => before === 'loss');
  assert.deepEqual(new Set(lost.map(({ mark }) => mark)), new Set([null]));
});

test('a move that ends the game in a win has no evaluation, and loses an old one', () => {
  for (const pgn of [
    from(KING_AND_PAWN, '1. Kb4 cxb4 { [%eval #0] }'),
    from(KING_AND_PAWN, '1. Kc4'),
    from('7k/6pp/8/8/8/8/8/R3K3 w - - 0 1', '1. Ra8', 'Scottish Progressive'),
  ]) {
    assert.match(movetext(output(ANALYSE, pgn)), /# /);
    assert.doesNotMatch(movetext(output(ANALYSE, pgn)), /#-?0]|# [^(]*%eval/);
  }
});

test('a series is judged as a whole', () => {
  const pgn = from('7k/6pp/8/8/8/8/8/R3K3 w - - 0 3', '3. Ke2 Ke3 Ra2', 'Scottish Progressive');
  assert.match(
    movetext(output(ANALYSE, pgn)),
    /^3\. Ke2 \(3\. [^)]*#\) Ke3 Ra2 \$[246] { Misses a forced win\. \[%eval \S+] } \*$/,
  );
  const [turn, ...rest] = turnsOf(pgn);
  assert.deepEqual([turn.moves.length, turn.misses_win, rest], [3, true, []]);
});

test('what a game holds is kept, and a second run adds nothing', () => {
  const moves = '1. Kb3! {so [%eval 9.99] sure [%clk 0:01:02]} (1. Kc2 {or this}) c4';
  const once = output(ANALYSE, `[Opening "None"]\n${from(KING_AND_PAWN, moves)}`);
  assert.match(once, /^\[Opening "None"]$/m);
  assert.match(
    movetext(once),
    /^1\. Kb3 \$1 { so sure Throws .* #-1] \[%clk 0:01:02] } \(1\. Kc2 { or this }\) \(1\. K[bd]4/,
  );
  assert.equal(output(ANALYSE, once), once);
});

test('every move gets an evaluation, on one line', () => {
  const moves = '1. e3 b5 2. Bxb5 Bb7 3. Bxd7 Bxg2 4. Bxe8 Bxh1 5. Bxf7 Qxd2 6. Bxg8 Qxe3 *';
  const written = output(['analyse', '-', '--nodes=2000'], moves);
  assert.equal(written.match(/\[%eval (#-?\d+|-?\d+\.\d\d)]/g).length, 12);
});

test('a bad game or file is reported, and the rest are done', () => {
  const games = from(KING_AND_PAWN, '1. Qh5') + from(KING_AND_PAWN, '1. Kb4');
  const { status, stdout, stderr } = run([...ANALYSE, 'missing.pgn', '--json'], games);
  assert.equal(status, 1);
  assert.match(stderr, /-: game 1, line 4: .*Qh5/);
  assert.match(stderr, /missing\.pgn: /);
  const [bad, good] = parseLines(stdout);
  assert.match(bad.error, /Qh5/);
  assert.deepEqual([good.game, good.error, good.turns[0].eval.mate], [2, null, 1]);
  assert.equal(run([...ANALYSE, '--moves=e3']).status, 2);
});

test('a position that was not searched gets no evaluation', () => {
  const { status, stdout, stderr } = run(['analyse', '-', '--nodes=1'], '1. e3 e6 *');
  assert.deepEqual([status, movetext(stdout)], [0, '1. e3 e6 *']);
  assert.match(stderr, /left unjudged.*: 3/);
});

function randomGame(random) {
  const position = Antichess.default();
  const moves = [];
  while (!position.isEnd() && moves.length < 50) {
    const legal = [...position.allDests()].flatMap(([from, targets]) =>
      [...targets].map((to) => ({ from, to })),
    );
    const move = legal[random(legal.length)];
    if (position.board.pawn.has(move.from) && squareRank(move.to) % 7 === 0)
      move.promotion = 'rook';
    position.play(move);
    moves.push(makeUci(move));
  }
  return moves;
}

const random = seededRandom(1);
const RANDOM_GAMES = Array.from({ length: 4 }, () => randomGame(random));
const pgnOf = (games) => games.map((moves) => `${moves.join(' ')} *\n\n`).join('');
const solve = (moves, nodes) =>
  answer('solve', `--nodes=${nodes}`, `--moves=${moves.join(' ')}`).verdict;

test('a review finds the thrown wins that solving each position finds, with moves that win', () => {
  const nodes = 60_000;
  const reviews = answers(['analyse', '-', `--nodes=${nodes}`], pgnOf(RANDOM_GAMES));
  let thrown = 0;
  RANDOM_GAMES.forEach((moves, game) => {
    const verdicts = [0, ...moves].map((_, ply) => solve(moves.slice(0, ply), nodes));
    reviews[game].turns.forEach(({ before, throws_win, better }, ply) => {
      const place = `game ${game + 1}, ply ${ply + 1}`;
      const solved = verdicts[ply];
      assert.ok(before === solved || before === 'unknown' || solved === 'unknown', place);
      if (solved !== 'win' || !['win', 'draw'].includes(verdicts[ply + 1])) return;
      assert.ok(throws_win, place);
      assert.equal(solve([...moves.slice(0, ply), ...better], 100 * nodes), 'loss', place);
      thrown++;
    });
  });
  assert.ok(thrown >= 10, `${thrown} thrown wins`);
});

test('games come out in their order, and the same on any number of threads', () => {
  const short = from(KING_AND_PAWN, '1. Kb3');
  const pgn = `${pgnOf(RANDOM_GAMES.slice(0, 1))}${short.repeat(40)}1. Qh5 *\n\n${short}`;
  const [one, many] = [1, 8].map((threads) =>
    run([...ANALYSE, '--json', `--threads=${threads}`], pgn),
  );
  assert.deepEqual(many, one);
  assert.deepEqual(
    parseLines(many.stdout).map(({ game, error }) => [game, error !== null]),
    Array.from({ length: 43 }, (_, index) => [index + 1, index === 41]),
  );
});

test('without a limit, a review is repeatable in every kind of game', () => {
  const pgn = `1. e3 b5 2. Bxb5 *\n\n[Variant "Italian Progressive"]\n\n1. e4 2. e5 f6 *\n\n`;
  const [first, second] = [1, 2].map((threads) =>
    answers(['analyse', '-', '--store=none', `--threads=${threads}`], pgn),
  );
  assert.deepEqual(first, second);
  assert.ok(first.every(({ turns }) => turns.every((turn) => turn.eval)));
});

test('a proof marks a move that the engine does not see through, and gives its evaluation', () => {
  const [{ turns }] = answers(['analyse', '-', '--depth=1', '--store=none'], '1. e4 a6 *');
  const [{ mark, after, eval: score }] = turns;
  assert.deepEqual([mark, after, score.expected], ['blunder', 'loss', 0]);
  assert.ok(score.mate < 0);
});

test('a third repetition is a draw, even if the game went on to a win', () => {
  const shuffle = 'Rb1 Kh7 Ra1 Kh8 ';
  const turns = turnsOf(from('7k/8/8/8/8/8/8/R7 w - - 0 1', `${shuffle.repeat(2)} Ra7 Kg7 Rxg7`));
  assert.deepEqual([turns[8].before, turns[9].before], ['draw', 'win']);
  assert.deepEqual([turns[7].after, turns[7].mark], ['draw', null]);
});
