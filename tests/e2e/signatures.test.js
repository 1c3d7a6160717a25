// Node counts that pin the searches down, on every SIMD path. A refactoring or a speed-up leaves
// them as they are. A change that is meant to alter a search brings its new counts here.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answers } from '../support/tremolo.js';

const BENCH = { losing: 43209, tremendous: 28128, italian: 14611, scottish: 9845 };

const ROOK_ENDING = (clock) => `--fen=8/8/8/3k4/8/8/8/R7 w - - ${clock} 1`;

// Flags; then the verdict, the nodes searched and the positions in the proof.
const PROOFS = [
  [['--moves=e4'], 'win', 3788, 242],
  [['--moves=e4', '--shorten', '--nodes=300000'], 'win', 300070, 242],
  [['--moves=e4', '--within=9'], 'unknown', 133582, 0],
  [['--moves=d4 e5'], 'loss', 2337, 120],
  [['--moves=e3 Na6'], 'win', 143608, 8948],
  [[ROOK_ENDING(0)], 'win', 130885, 983],
  [[ROOK_ENDING(90)], 'draw', 170559, 2600],
];

const OPEN_KING = (series) =>
  `--fen=rn1qkbnr/1pp1p1pp/5p2/p2p4/8/P1P1P2b/RP1P1PPP/1NBQKBNR w Kkq - 0 ${series}`;
const FULL_ARMIES =
  '--fen=qqqqqqqqkqqqqqqq/rrrrrrrrrrrrrrrr/rrrrrrrrrrrrrrrr/bbbbbbbbbbbbb1bb/bbbbbb1bbbbbnbbb/' +
  'nnNnnbnnnnnn1nnn/n2nB1nn1n2n1nn/3Nn1n2b1n2N1/1N2N2NNn2NN2/2NN1NNNnN1NNN1N/Nn1NNNN2NN1NN1N/' +
  'BBBBBBBBBBBBBBBB/BBBBBBBB1BBBBBBB/RRRRRRRRRRRRRRRR/RRRRRRRRRRRRRRRR/QQQQQQQQKQQQQQQQ b - - 0 ';

// Flags; then the verdict and the nodes searched.
const MATES = [
  [['--variant=italian', OPEN_KING(5)], 'mate', 174],
  [['--variant=italian', OPEN_KING(3)], 'none', 141],
  [['--variant=scottish', OPEN_KING(5), '--shortest'], 'mate', 312],
  [['--variant=italian', OPEN_KING(5), '--all'], 'mate', 70222],
  [[FULL_ARMIES + 10], 'mate', 120],
  [[FULL_ARMIES + 8], 'mate', 998],
  [[FULL_ARMIES + 4], 'none', 20],
];

for (const path of ['best', 'avx2', 'portable']) {
  const env = { ...process.env, TREMOLO_SIMD: path };
  const ask = (...args) => answers(args, '', { env }).at(-1);

  test(`the bench signature of each variant, on the ${path} path`, () => {
    for (const [variant, signature] of Object.entries(BENCH)) {
      const { nodes, simd } = ask('bench', `--variant=${variant}`);
      assert.equal(nodes, signature, variant);
      if (path === 'portable') assert.equal(simd, path);
    }
  });

  test(`the nodes of proofs, on the ${path} path`, () => {
    for (const [flags, ...pinned] of PROOFS) {
      const found = ask(
        'solve',
        '--threads=1',
        '--hash=16',
        '--tables=none',
        '--store=none',
        ...flags,
      );
      assert.deepEqual([found.verdict, found.nodes, found.proof_nodes], pinned, flags.join(' '));
    }
  });

  test(`the nodes of mates, on the ${path} path`, () => {
    for (const [flags, ...pinned] of MATES) {
      const found = ask('mate', '--threads=1', '--nodes=2000000', ...flags);
      assert.deepEqual([found.verdict, found.nodes], pinned, flags.join(' '));
    }
  });
}
