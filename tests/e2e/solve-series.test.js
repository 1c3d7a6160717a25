import assert from 'node:assert/strict';
import { test } from 'node:test';
import { testTable } from '../support/reference-data.js';
import { answer, output, startEngine, tremendousFen } from '../support/tremolo.js';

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

test('with more men, only a mate within the series is a verdict', () => {
  const start = ['solve', '--variant=italian', '--nodes=100000'];
  const open = answer(...start, '--moves=e4 e6 d5');
  assert.deepEqual([open.verdict, open.wins_in, open.moves.length], ['unknown', null, 0]);
  const mate = answer(...start, '--moves=e4 f6 g5');
  assert.deepEqual([mate.verdict, mate.wins_in, mate.moves.length], ['win', 1, 3]);
});

test('the engine announces the series to mate, for either side', async (t) => {
  const ask = startEngine(t);
  await ask('setoption name UCI_Variant value italian\nisready', 'readyok');
  const announced = async (fen) =>
    (await ask(`position fen ${fen}\ngo nodes 100000`, 'bestmove')).join('\n');
  assert.match(await announced(QUEEN), /score mate 2 /);
  assert.match(await announced(QUEEN.replace(' w ', ' b ')), /score mate -4 /);
});
