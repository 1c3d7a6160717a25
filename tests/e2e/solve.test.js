import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { answer, answers, output, run, scratch, TREMOLO } from '../support/tremolo.js';

const SMALL = ['--hash=16', '--threads=1', '--tables=none', '--store=none'];
const solve = (...args) => answer('solve', ...SMALL, ...args);

function refusal(args, status = 1) {
  const result = run(args);
  assert.equal(result.status, status, result.stderr);
  return result.stderr;
}

test('a proof is written, verified, exported, merged and built on', () => {
  const solved = solve('--moves=e4', '--proof=e4.proof');
  assert.equal(solved.verdict, 'win');
  assert.equal(solved.standings[0].move, solved.move);
  const checked = answer('proof', 'verify', 'e4.proof');
  assert.deepEqual(
    [checked.valid, checked.verdict, checked.fen, checked.nodes],
    [true, 'win', answer('show', '--moves=e4').fen, solved.proof_nodes],
  );
  const [whole] = answers(['replay', '-'], output(['proof', 'export', 'e4.proof']));
  assert.deepEqual([whole.result, whole.declared, whole.error], ['0-1', '0-1', null]);
  const winsIn = (fen) => answer('solve', `--fen=${fen}`).wins_in;
  assert.equal(winsIn('8/8/8/8/8/8/1r6/R7 w'), 1);
  assert.equal(winsIn('8/8/8/8/8/8/Rr6/8 b'), 0);
  assert.match(output(['proof', 'export', 'e4.proof', '--depth=1']), /wins in \d+ } 0-1/);

  assert.equal(solve(`--moves=e4 ${solved.move}`, '--known=e4.proof').nodes, 0);
  solve('--moves=d4', '--proof=d4.proof');
  const merged = answer('proof', 'merge', 'e4.proof', 'd4.proof', '--out=both.proof');
  assert.equal(merged.claims.length, 2);
  assert.equal(solve('--moves=d4', '--known=both.proof').nodes, 0);
});

test('a game that is drawn already has no drawing move', () => {
  for (const game of [
    '--fen=8/p6r/8/8/B7/8/8/8 b - - 100 90',
    `--moves=${'Nf3 Nf6 Ng1 Ng8 '.repeat(2)}`,
  ]) {
    const { verdict, move } = solve(game);
    assert.deepEqual([verdict, move], ['draw', null]);
  }
});

test('with tables every move has a verdict, and a repetition need not hide a win', () => {
  output(['tables', 'build', '--men=2', '--dir=two']);
  const ending = ['solve', '--tables=two', '--fen=8/8/8/3k4/8/8/8/R7 w', '--nodes=2000'];
  const { legal } = answer('tables', 'probe', '--dir=two', ending[2]);
  const verdicts = answer(...ending).standings.map(({ move, verdict }) => [move, verdict]);
  const byTables = legal.map(({ uci, wdl }) => [uci, { 2: 'win', 0: 'draw', '-2': 'loss' }[wdl]]);
  assert.deepEqual(verdicts.sort(), byTables.sort());
  const repeated = answer(...ending, '--moves=Rb1 Ke5 Ra1 Kd5 Rb1 Ke5');
  assert.equal(repeated.verdict, 'win');
  assert.notEqual(repeated.move, 'b1a1');
  // Only Rf1 wins in time, and it would repeat.
  const late = ['solve', '--tables=two', '--fen=8/8/8/8/8/7k/8/5R2 b - - 81 90'];
  const spoiled = [...late, '--moves=Kg3 Ra1 Kh3 Rf1 Kg3 Ra1 Kh3'];
  const { fen } = answer('show', ...spoiled.slice(2));
  assert.equal(answer('solve', '--tables=two', `--fen=${fen}`).verdict, 'win');
  assert.equal(answer(...spoiled).verdict, 'draw');
});

test('an unknown verdict writes no proof', () => {
  const { verdict, move } = solve('--nodes=5000', '--proof=start.proof');
  assert.deepEqual([verdict, move], ['unknown', null]);
  assert.ok(!existsSync(join(scratch, 'start.proof')));
});

test('bad files and variants are named and refused', () => {
  solve('--moves=d3', '--proof=cut.proof', '--checkpoint=cut.checkpoint');
  assert.match(refusal(['solve', ...SMALL, '--checkpoint=cut.checkpoint']), /another position/);
  for (const name of ['cut.proof', 'cut.checkpoint']) {
    writeFileSync(join(scratch, name), readFileSync(join(scratch, name)).subarray(0, -24));
  }
  const verified = run(['proof', 'verify', 'cut.proof', '--json']);
  assert.deepEqual([verified.status, JSON.parse(verified.stdout).valid], [1, false]);
  assert.match(refusal(['solve', '--known=cut.proof']), /cut\.proof: the proof is cut short/);
  const resume = ['solve', ...SMALL, '--moves=d3', '--checkpoint=cut.checkpoint'];
  assert.match(refusal(resume), /cut\.checkpoint: the checkpoint is cut short/);
  assert.match(refusal(['proof', 'verify', 'missing.proof']), /missing\.proof: No such file/);
  assert.match(refusal(['solve', '--proof=nowhere/a.proof']), /nowhere\/a\.proof/);
  assert.match(refusal(['solve', '--proof=a', '--checkpoint=a'], 2), /a file each/);
  assert.match(refusal(['solve', '--tables=nowhere']), /nowhere has no full set/);
  assert.match(refusal(['solve', '--variant=italian', '--proof=a'], 2), /only for Losing Chess/);
  assert.match(refusal(['proof', 'merge', 'cut.proof'], 2), /usage/);
});

test('a full disk leaves no proof, and keeps the last checkpoint', () => {
  const { nodes } = solve('--nodes=50000', '--checkpoint=full.checkpoint');
  for (const name of ['full.proof', 'full.checkpoint']) {
    symlinkSync('/dev/full', join(scratch, `${name}.part`));
  }
  const prove = ['solve', ...SMALL, '--moves=e4', '--proof=full.proof'];
  assert.match(refusal(prove), /full\.proof: .*No space/);
  assert.ok(!existsSync(join(scratch, 'full.proof')));
  const goOn = ['solve', ...SMALL, '--nodes=50000', '--checkpoint=full.checkpoint'];
  assert.match(refusal(goOn), /full\.checkpoint: .*No space/);
  assert.ok(solve('--nodes=1', '--checkpoint=full.checkpoint').nodes >= nodes);
});

test('a proof replaces no file of another kind, and none that holds more', () => {
  const read = (name) => readFileSync(join(scratch, name));
  writeFileSync(join(scratch, 'games.pgn'), '1. e3 b5 *\n');
  solve('--moves=e4', '--proof=one.proof', '--checkpoint=one.checkpoint');
  solve('--moves=d4', '--proof=other.proof');
  answer('proof', 'merge', 'one.proof', 'other.proof', '--out=two.proof');
  copyFileSync('assets/openings.proof', join(scratch, 'many.proof'));
  const writers = [
    ['solve', ...SMALL, '--moves=e4', '--proof'],
    ['proof', 'merge', 'one.proof', '--out'],
  ];
  for (const writer of writers) {
    for (const name of ['games.pgn', 'one.checkpoint', 'two.proof', 'many.proof']) {
      const before = read(name);
      assert.match(refusal([...writer, name]), /is not replaced: .*add --force/);
      assert.ok(read(name).equals(before));
    }
    output([...writer, 'one.proof']);
    execFileSync('mkfifo', [join(scratch, `${writer[0]}.pipe`)]);
    assert.match(refusal([...writer, `${writer[0]}.pipe`, '--force']), /not an ordinary file/);
  }
  assert.match(refusal(['solve', '--checkpoint=games.pgn']), /no checkpoint/);
  assert.match(refusal(['solve', '--proof=./same', '--checkpoint=same'], 2), /a file each/);
  output(['proof', 'merge', 'two.proof', 'one.proof', '--out=two.proof']);
  output([...writers[0], 'games.pgn', '--force']);
  assert.ok(answer('proof', 'verify', 'games.pgn').valid);
});

test('a shortened proof outlasts a plain search of its position', () => {
  const isShortened = (moves) => {
    const args = [`--moves=${moves}`, `--proof=${moves}.proof`];
    const short = solve(...args, '--shorten', '--nodes=500000');
    const plain = solve(...args);
    assert.equal(answer('proof', 'verify', `${moves}.proof`).wins_in, short.wins_in);
    return plain.wins_in > short.wins_in;
  };
  assert.ok(['e3 d6', 'e3 Na6', 'e3 d5', 'd3'].some(isShortened));
});

test('export says where its moves begin', () => {
  solve('--moves=e4', '--proof=root.proof');
  for (const moves of ['e4 b5', 'h6']) {
    const message = refusal(['proof', 'export', 'root.proof', `--moves=${moves}`]);
    assert.match(message, /moves count from the proof's root, rnbqkbnr.*4P3/);
  }
});

test('a small proof is checked in little memory, with tables or without', (t) => {
  const capped = (...args) =>
    spawnSync('sh', ['-c', 'ulimit -v 250000; exec "$@"', 'sh', TREMOLO, ...args], {
      cwd: scratch,
    });
  if (/sanitized/.test(TREMOLO)) return t.skip('the sanitizers reserve terabytes');
  solve('--moves=e4', '--proof=small.proof');
  output(['tables', 'build', '--men=2', '--dir=few']);
  answer('solve', '--tables=few', '--fen=8/8/8/3k4/8/8/8/R7 w', '--proof=ending.proof');
  for (const args of [['small.proof'], ['ending.proof', '--tables=few']]) {
    const { status, stderr } = capped('proof', 'verify', ...args);
    assert.equal(status, 0, String(stderr));
  }
});

test('a position is refused where it would not be checked', () => {
  const { status, stderr } = run(['proof', 'verify', 'any.proof', '--moves=d4']);
  assert.equal(status, 2);
  assert.match(stderr, /a position goes with export/);
});
