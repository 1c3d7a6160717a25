// Files that version 0.1.0 wrote must open, whole, in every later one. They are never written anew.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { answer, output, scratch } from '../support/tremolo.js';

cpSync('tests/release/0.1.0', scratch, { recursive: true });
const read = (name) => readFileSync(join(scratch, name));
for (const name of ['losing.nnue', 'fit.nnue.checkpoint']) {
  writeFileSync(join(scratch, name), gunzipSync(read(`${name}.gz`)));
}

test('proofs, with and without tables', () => {
  const { valid, nodes, claims } = answer('proof', 'verify', 'openings.proof', '--tables=none');
  assert.deepEqual([valid, nodes], [true, 419]);
  assert.deepEqual(
    claims.map(({ verdict, wins_in }) => `${verdict} in ${wins_in}`),
    ['win in 16', 'win in 16'],
  );
  const ending = answer('proof', 'verify', 'ending.proof', '--tables=tables');
  assert.deepEqual([ending.verdict, ending.needs_tables], ['win', true]);
});

test('tables', () => {
  assert.equal(answer('tables', 'verify', '--dir=tables').tables, 21);
  const rook = '--fen=8/8/8/8/8/3k4/8/1R6 b';
  const { wdl, dtw } = answer('tables', 'probe', '--dir=tables', rook);
  assert.deepEqual([wdl, dtw], [-2, null]);
  const solved = answer('solve', rook, '--tables=tables');
  assert.deepEqual([solved.verdict, solved.wins_in, solved.at_least], ['loss', 0, true]);
});

test('a build adds distances to the tables, and the proofs get their true length', () => {
  cpSync(join(scratch, 'tables'), join(scratch, 'longer'), { recursive: true });
  assert.equal(answer('tables', 'build', '--dir=longer', '--men=2').built, 21);
  assert.deepEqual(read('longer/KvR.table'), read('tables/KvR.table'));
  const [cut, whole] = ['tables', 'longer'].map((dir) =>
    answer('proof', 'verify', 'ending.proof', `--tables=${dir}`),
  );
  assert.deepEqual([cut.at_least, whole.at_least], [true, false]);
  assert.ok(whole.wins_in > cut.wins_in);
});

test("the solver's checkpoint", () => {
  const goOn = ['solve', '--moves=e3 g6', '--tables=none', '--checkpoint=g6.checkpoint'];
  assert.ok(answer(...goOn, '--hash=16', '--nodes=1').nodes >= 20004);
  assert.equal(answer(...goOn, '--hash=16', '--nodes=20000000').verdict, 'win');
});

const RELEASED_SCORES = {
  h2h4: 36,
  f2f4: 25,
  e2e3: 0,
  g2g4: -5,
  e2e4: -8,
  h2h3: -24,
  g2g3: -43,
  f2f3: -59,
};

// A search of one ply in a calm position gives the network's own scores, bent by one curve: a
// multiple of a power.
function assertReleasedScores(network) {
  const said = output(
    [],
    `setoption name EvalFile value ${network}\nsetoption name MultiPV value 8\n` +
      'position fen 8/pppp4/8/8/8/8/4PPPP/8 w - - 0 1\ngo depth 1\n',
  );
  const lines = [...said.matchAll(/cp (-?\d+) .* pv (\w+)/g)];
  const scores = Object.fromEntries(lines.map(([, score, move]) => [move, Number(score)]));
  assert.deepEqual(Object.keys(scores), Object.keys(RELEASED_SCORES));
  assert.equal(scores.f2f3, -79); // by the model in chances.c, for eight men
  const { f2f3, h2h3 } = RELEASED_SCORES;
  const power = Math.log(scores.h2h3 / scores.f2f3) / Math.log(h2h3 / f2f3);
  for (const [move, released] of Object.entries(RELEASED_SCORES)) {
    const expected = Math.sign(released) * -scores.f2f3 * Math.abs(released / f2f3) ** power;
    assert.ok(Math.abs(scores[move] - expected) < 1.5, move);
  }
}

test('a network', () => assertReleasedScores('losing.nnue'));

test('training data, and a checkpoint of the fit to them', () => {
  answer('train', 'export', 'fit.nnue.checkpoint', '--out=start.nnue');
  assertReleasedScores('start.nnue');
  const fit = ['games.data', '--network=losing.nnue', '--epochs=1', '--threads=1'];
  const unfitted = read('fit.nnue.checkpoint');
  answer('train', 'fit', ...fit, '--out=fit.nnue');
  assert.ok(!read('fit.nnue.checkpoint').equals(unfitted));
  const before = read('games.data');
  answer('train', 'play', '--out=games.data', '--positions=900', '--nodes=20', '--threads=1');
  assert.ok(read('games.data').length > before.length);
  assert.ok(read('games.data').subarray(0, before.length).equals(before));
});

test('puzzles and settings', () => {
  assert.equal(answer('puzzles', '--check=puzzles.jsonl').puzzles, 4);
  const folder = join(process.env.XDG_CONFIG_HOME, 'tremolo');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'settings.ini'), read('settings.ini'));
  assert.ok(output(['play'], 'fen\n').includes(answer('show', '--antichess960=7').fen));
});

test('a Tremendous game that was saved at the terminal keeps its ten-series rule', () => {
  assert.match(output(['play', '--load=tremendous.pgn'], 'Kh15 Kh16\n'), /Drawn by ten series/);
});

test('a game that ended by ten series keeps its result, though mate could be forced', () => {
  assert.match(output(['play', '--load=ten-series.pgn'], ''), /1\/2-1\/2: Drawn/);
});
