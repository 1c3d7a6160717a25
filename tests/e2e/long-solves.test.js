// Proofs in parts, and the subproofs of a long search, as the commands show them.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { answer, answers, run, scratch } from '../support/tremolo.js';

const proof = (...args) => answer('proof', ...args, '--tables=none');
const solve = (...args) => answer('solve', '--threads=1', '--hash=16', '--tables=none', ...args);
const versionOf = (name) => fs.readFileSync(join(scratch, name)).readUInt32LE(8);
const NA6 = '--moves=e3 Na6';

test('a proof in parts goes through every command', () => {
  const { wins_in, move } = solve(NA6, '--proof=whole.proof');
  const whole = proof('export', 'whole.proof', '--depth=10');
  const { nodes } = proof('merge', 'whole.proof', '--hash=1', '--out=parts.proof');
  assert.deepEqual([versionOf('whole.proof'), versionOf('parts.proof')], [1, 2]);
  assert.deepEqual(proof('export', 'parts.proof', '--depth=10'), { ...whole, nodes });
  assert.equal(solve(NA6, '--nodes=1', '--known=parts.proof').wins_in, wins_in);

  assert.equal(proof('add', 'parts.proof', '--store=parts').added, 1);
  fs.rmSync(join(scratch, 'parts/own/index'), { recursive: true });
  const { id, ...listed } = proof('list', '--store=parts');
  assert.deepEqual([listed.nodes, listed.wins_in, listed.subproof], [nodes, wins_in, false]);
  assert.equal(solve(NA6, '--nodes=1', '--store=parts').move, move);
  proof('save', id, '--store=parts', '--out=saved.proof');
  assert.equal(proof('verify', 'saved.proof', '--threads=1').nodes, nodes);

  const env = { ...process.env, TMPDIR: join(scratch, 'missing') };
  const { status, stderr } = run(['proof', 'verify', 'parts.proof'], '', { env });
  assert.equal(status, 1);
  assert.match(stderr, /temporary file.*TMPDIR.*No such file/);
  fs.truncateSync(join(scratch, 'saved.proof'), fs.statSync(join(scratch, 'saved.proof')).size - 9);
  assert.match(run(['proof', 'verify', 'saved.proof']).stderr, /cut short/);
});

test('the main line counts the built-in refutations', () => {
  const args = [
    'solve',
    '--moves=e3',
    '--expect=loss',
    '--tables=none',
    '--time=0.3',
    '--threads=1',
  ];
  const { standings, main_line } = answer(...args);
  const lost = standings.filter(({ verdict }) => verdict === 'loss').length;
  assert.ok(lost >= 12 && main_line.work > 0);
  assert.deepEqual([main_line.attacker, main_line.moves[0].refuted], ['white', lost]);
  assert.match(run(args).stdout, /main line.*\n.*\[\d+\/\d+\]/);
});

test('a wrong expectation only costs time', () => {
  assert.equal(solve('--moves=e4', '--expect=loss', '--nodes=20000000').verdict, 'win');
  const { status, stderr } = run(['solve', '--expect=draw']);
  assert.equal(status, 2);
  assert.match(stderr, /neither win nor loss/);
});

test('without a store, a long search keeps its subproofs beside its checkpoint', () => {
  const args = ['--moves=e3', '--checkpoint=e3.checkpoint'];
  assert.equal(solve(...args, '--nodes=20000000').main_line.attacker, 'white');
  const kept = answers(['proof', 'list', '--store=e3.checkpoint.proofs']);
  assert.ok(kept.length > 0 && kept.every(({ subproof }) => subproof));
  const { verdict, nodes } = solve(`--fen=${kept[0].fen}`, '--store=e3.checkpoint.proofs');
  assert.deepEqual([verdict, nodes], [kept[0].verdict, 0]);
  assert.ok(solve(...args, '--nodes=1').standings.some(({ verdict }) => verdict === 'loss'));
});
