// The solver, the engine and the mate finder on positions that other programs have settled. Under
// a node limit each search runs on one thread, and gives the same answer on any machine.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { testTable } from '../support/reference-data.js';
import { answer, scratch, TREMOLO } from '../support/tremolo.js';

// The hardest row takes about half of each of these.
const SOLVER_NODES = 1_300_000;
const MATE_NODES = 600_000;

// The engine must go on announcing this many of the wins within so many nodes. The count moves
// by a few with any change to the order of moves.
const ENGINE_NODES = 300_000;
const LEAST_ANNOUNCED_WINS = 67;

testTable('losing-wins.tsv: the solver proves each win', (rows) => {
  const flags = [`--nodes=${SOLVER_NODES}`, '--hash=64', '--tables=none', '--proof=win.proof'];
  for (const { fen } of rows) {
    const solved = answer('solve', `--fen=${fen}`, ...flags);
    assert.equal(solved.verdict, 'win', fen);
    const checked = answer('proof', 'verify', 'win.proof', '--tables=none');
    assert.deepEqual([checked.valid, checked.nodes], [true, solved.proof_nodes], fen);
    rmSync(join(scratch, 'win.proof'));
  }
});

testTable('losing-wins.tsv: the engine announces enough wins, and no loss', (rows) => {
  const flags = [`--nodes=${ENGINE_NODES}`, '--tables=none'];
  const announced = rows.filter(({ fen }) => {
    const { mate } = answer('analyse', `--fen=${fen}`, ...flags);
    assert.ok(mate === null || mate > 0, fen);
    return mate > 0;
  });
  assert.ok(announced.length >= LEAST_ANNOUNCED_WINS, `only ${announced.length} are announced`);
});

const findMate = (variant, fen) =>
  answer('mate', `--variant=${variant}`, `--fen=${fen}`, `--nodes=${MATE_NODES}`);

for (const variant of ['tremendous', 'italian']) {
  testTable(`${variant}-mates.tsv: each is found, and mates by the reference rules`, (rows) => {
    for (const { fen } of rows) {
      const { verdict, moves } = findMate(variant, fen);
      assert.equal(verdict, 'mate', fen);
      execFileSync(`${dirname(TREMOLO)}/bench/replay_mate`, [variant, fen, ...moves]);
    }
  });
}

testTable('tremendous-no-mate.tsv: each is proved to have none', (rows) => {
  for (const { fen } of rows) assert.equal(findMate('tremendous', fen).verdict, 'none', fen);
});
