// The example in Python, against the commands that do the same.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { TREMOLO, answer } from '../support/tremolo.js';

const LIBRARY = join(dirname(TREMOLO), 'libtremolo.so');
const isSanitized = /libasan/.test(execFileSync('objdump', ['-p', LIBRARY]));
const skip = isSanitized && 'Python cannot load a sanitized library';

test('Python finds the mate and checks the proof that the commands do', { skip }, () => {
  const problem = ['--variant=italian', '--fen=5K1k/7p/8/8/8/8/3N4/8 w - - 0 3'];
  const { moves } = answer('mate', ...problem, '--shortest', '--nodes=1000000');
  const limits = ['--nodes=10000000', '--hash=64', '--threads=1'];
  const { move } = answer('solve', '--moves=e4', ...limits, '--proof=e4.proof');
  const { fen, wins_in, nodes } = answer('proof', 'verify', 'e4.proof');
  assert.equal(
    String(execFileSync('python3', ['examples/prove.py', LIBRARY])),
    `Shortest mate: ${moves.join(' ')}\n` +
      `${fen} is a win in ${wins_in} by ${move}; ${nodes} positions were checked.\n`,
  );
});

test('a library that does not load is named in one line', () => {
  const { status, stderr } = spawnSync('python3', ['examples/prove.py', 'nowhere.so']);
  assert.equal(status, 1);
  assert.match(String(stderr), /^cannot load libtremolo: nowhere\.so: .*\n$/);
});
