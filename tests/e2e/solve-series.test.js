import assert from 'node:assert/strict';
import { test } from 'node:test';
import { testTable } from '../support/reference-data.js';
import { answer, output, run, startEngine, tremendousFen } from '../support/tremolo.js';

const QUEEN = '6Q1/8/8/8/5K2/8/1k6/8 w - - 0 9';
const at = (variant, fen) => [`--variant=${variant}`, `--fen=${fen}`];
const solve = (variant, fen, ...args) => answer('solve', ...at(variant, fen), ...args);
const after = (variant, fen, moves) =>
  answer('show', ...at(variant, fen), `--moves=${moves.join(' ')}`);

testTable('series-endings.tsv: every ending has its value', (rows) => {
  for (const { variant, fen, series_to_mate: series, bound } of rows) {
    const solved = solve(variant, fen, '--no-ten-series');
    assert.equal(solved.verdict, series === '0' ? 'draw' : 'win', fen);
    const found = solved.wins_in ?? 0;
    assert.ok(bound === 'exact' ? found === Number(series) : found <= Number(series), fen);
  }
});

test('an ending is played out by its answers, down to the mate', () => {
  for (const variant of ['italian', 'scottish']) {
    let fen = QUEEN;
    for (const expected of ['win 2', 'loss 1', 'win 1']) {
      const solved = solve(variant, fen);
      assert.equal(`${solved.verdict} ${solved.wins_in}`, expected);
      ({ fen } = after(variant, fen, solved.moves));
    }
    const { verdict, wins_in: series, moves } = solve(variant, fen);
    assert.deepEqual([verdict, series, moves], ['loss', 0, []]);
  }
  assert.match(output(['solve', ...at('italian', QUEEN)]), /^White mates in 2 series\.\nWinning/);
});

test('a draw comes with a whole series, and a finished game with none', () => {
  const rook = solve('italian', '8/8/8/4k3/8/8/8/KR6 w - - 0 3');
  assert.deepEqual([rook.verdict, rook.wins_in, rook.moves.length], ['draw', null, 3]);
  const dead = solve('italian', '8/8/8/4k3/8/8/8/KN6 w - - 0 3');
  assert.deepEqual([dead.verdict, dead.moves], ['draw', []]);
});

test('the ten-series rule draws a Tremendous win only where the players agreed on it', () => {
  const fen = tremendousFen('Kf6 Qn7 ki8', 'w - - 4 41');
  assert.equal(solve('tremendous', fen).verdict, 'win');
  assert.equal(solve('tremendous', fen, '--ten-series').verdict, 'draw');
  const late = QUEEN.replace('0 9', '8 9');
  assert.equal(solve('italian', late).wins_in, 2);
});

test('draw_claim is the bare count, and draw_waived says whether the game goes on', () => {
  const claim = (variant, fen, ...args) => {
    const shown = answer('show', ...at(variant, fen), ...args);
    return [shown.draw_claim, shown.draw_waived];
  };
  const late = QUEEN.replace('0 9', '10 9');
  assert.deepEqual(claim('scottish', late), ['ten-series', true]);
  assert.deepEqual(claim('italian', late.replace('Q', 'R')), ['ten-series', false]);
  assert.deepEqual(claim('italian', late, '--no-ten-series'), [null, false]);
  const large = tremendousFen('Kf6 Qn7 ki8', 'w - - 10 41');
  assert.deepEqual(claim('tremendous', large, '--ten-series'), ['ten-series', false]);
});

test('with more men a mate in two is proved, alike on each run, and played out', () => {
  let fen = '8/R2p1k1p/4p2P/8/6P1/5K2/P7/6N1 b - - 0 10';
  const limit = '--nodes=1000000';
  assert.deepEqual(solve('italian', fen, limit), solve('italian', fen, limit));
  for (const expected of ['win 2', 'loss 1', 'win 1', 'loss 0']) {
    const solved = solve('italian', fen, limit);
    assert.equal(`${solved.verdict} ${solved.wins_in}`, expected);
    ({ fen } = after('italian', fen, solved.moves));
  }
});

test('what is too large is unknown', () => {
  const open = answer('solve', '--variant=italian', '--nodes=100000', '--moves=e4 e6 d5');
  assert.deepEqual([open.verdict, open.wins_in, open.moves.length], ['unknown', null, 0]);
  // With full armies it stops as soon as there is no mate within the series.
  const { fen } = answer('show', '--variant=tremendous');
  const large = solve('tremendous', fen.replace(/1$/, '5'), '--nodes=100000000');
  assert.deepEqual([large.verdict, large.none_within, large.nodes < 1e6], ['unknown', 1, true]);
});

test('--within asks only for a win in so many series', () => {
  const within = (fen, series) => {
    const solved = solve('italian', fen, `--within=${series}`);
    return [solved.verdict, solved.wins_in, solved.none_within];
  };
  assert.deepEqual(within(QUEEN, 1), ['unknown', null, 1]);
  assert.deepEqual(within(QUEEN, 3), ['win', 2, 1]);
  assert.deepEqual(within(QUEEN.replace(' w ', ' b '), 9), ['unknown', null, 9]);
  assert.deepEqual(within('4k3/p7/8/8/8/8/P7/4K3 w - - 0 1', 2), ['unknown', null, 2]);
  assert.match(run(['solve', '--variant=italian', '--within=0']).stderr, /--within/);
});

test('the engine announces the series to mate, for either side', async (t) => {
  const ask = startEngine(t);
  await ask('setoption name UCI_Variant value italian\nisready', 'readyok');
  const announced = async (fen) =>
    (await ask(`position fen ${fen}\ngo nodes 100000`, 'bestmove')).join('\n');
  assert.match(await announced(QUEEN), /score mate 2 /);
  assert.match(await announced(QUEEN.replace(' w ', ' b ')), /score mate -4 /);
});

test('analyses, hints and reviews count the series to a mate, for the side that wins', () => {
  const flags = [...at('italian', QUEEN), '--nodes=200000'];
  const key = solve('italian', QUEEN).moves;
  assert.match(output(['analyse', ...flags]), /^wins in 2 series: /m);
  assert.match(
    output(['analyse', ...flags, `--moves=${key.join(' ')}`]),
    /^loses in 1 series: [^#]*\n {2}the mate: /m,
  );
  assert.match(output(['play', ...flags], 'hint\n'), /White mates in 2 series.\nHint: /);
  const game = `[Variant "Italian Progressive"]\n[FEN "${QUEEN}"]\n\n${key.join(' ')} *\n`;
  assert.match(output(['analyse', '-', '--nodes=200000'], game), /\[%eval #1]/);
});
