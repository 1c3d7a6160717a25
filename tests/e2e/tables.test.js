import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdtempSync,
  readFileSync,
  readdirSync,
  rmSync,
  statfsSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { answer, output, parseLines, run, scratch, TREMOLO } from '../support/tremolo.js';

const ROOK_WINS = '8/8/8/8/2k5/8/8/R7 w - -';
const built = answer('tables', 'build', '--men', '2');

function copyOfTables(name) {
  cpSync(built.dir, join(scratch, name), { recursive: true });
  return [name, join(scratch, name, 'KvR.table')];
}

function assertFails(args, status, message) {
  const result = run(['tables', ...args]);
  assert.equal(result.status, status);
  assert.match(result.stderr, message);
}

test('tables are built once, in the data directory, and verify', () => {
  assert.deepEqual(built, { dir: join(scratch, 'data/tremolo/tables'), tables: 21, built: 21 });
  assert.equal(answer('tables', 'build', '--men', '2').built, 0);
  assert.deepEqual(answer('tables', 'verify'), { dir: built.dir, tables: 21, valid: true });
});

test('the clock changes the verdict, and not the value', () => {
  const probe = (clock) => answer('tables', 'probe', '--fen', `${ROOK_WINS} ${clock} 80`);
  const { dtz, dtw, move, legal } = probe(0);
  assert.deepEqual(legal[0], { uci: move, wdl: 2, dtz, dtw });
  assert.equal(probe(100 - dtz).verdict, 'win');
  const late = probe(101 - dtz);
  assert.deepEqual([late.verdict, late.wdl, late.dtz, late.dtw], ['draw', 2, dtz, dtw]);
});

test('a file gets an answer for each FEN, good or bad', () => {
  const text = `\ufeff${ROOK_WINS}\r\n\r\n# a note\r\nnonsense\r\n8/8/8/8/p7/P7/8/8 w`;
  const result = run(['tables', 'probe', '--file', '-', '--json'], text);
  const [win, bad, stalemate, ...rest] = parseLines(result.stdout);
  assert.deepEqual([result.status, win.wdl, rest], [1, 2, []]);
  assert.match(bad.error, /^line 4: /);
  assert.deepEqual([stalemate.wdl, stalemate.dtz, stalemate.dtw, stalemate.move], [2, 0, 0, null]);
});

test('a damaged table is named, refused and built anew', () => {
  const [dir, path] = copyOfTables('damaged');
  const whole = readFileSync(path);
  const flipped = (at) => whole.map((byte, i) => (i === at ? byte ^ 1 : byte));
  const cut = [whole.subarray(0, 0), whole.subarray(0, -1)];
  const misnamed = readFileSync(join(built.dir, 'KvQ.table'));
  for (const bytes of [...cut, flipped(30), flipped(whole.length - 9), misnamed, null]) {
    if (bytes) writeFileSync(path, bytes);
    else rmSync(path);
    assertFails(['probe', '--dir', dir, '--fen', ROOK_WINS], 1, /KvR\.table: /);
    assertFails(['verify', '--dir', dir, 'KvR'], 1, /KvR\.table: /);
    assert.equal(answer('tables', 'build', '--dir', dir, '--men', '2').built, 1);
    assert.deepEqual(readFileSync(path), whole);
  }
});

test('damaged distances are named and built anew, and missing ones are null', () => {
  const [dir] = copyOfTables('distances');
  const path = join(scratch, dir, 'KvR.dtw');
  const whole = readFileSync(path);
  for (const bytes of [whole.subarray(0, -1), readFileSync(join(built.dir, 'KvR.table'))]) {
    writeFileSync(path, bytes);
    assertFails(['probe', '--dir', dir, '--fen', ROOK_WINS], 1, /KvR\.dtw: /);
    assertFails(['verify', '--dir', dir, 'KvR'], 1, /KvR\.dtw: /);
    assert.equal(answer('tables', 'build', '--dir', dir, '--men', '2').built, 1);
    assert.deepEqual(readFileSync(path), whole);
  }
  rmSync(path);
  const { wdl, dtw, legal } = answer('tables', 'probe', '--dir', dir, '--fen', ROOK_WINS);
  assert.deepEqual([wdl, dtw, legal[0].dtw], [2, null, null]);
});

test('a build that will not fit the memory says so before it starts', () => {
  const script = 'ulimit -v 500000; "$0" --version >/dev/null 2>&1 || exit 77; exec "$0" "$@"';
  const dir = join(scratch, 'large');
  const args = ['-c', script, TREMOLO, 'tables', 'build', '--dir', dir, 'KRvKNN'];
  const { status, stderr } = spawnSync('sh', args, { encoding: 'utf8' });
  if (status === 77) return; // a sanitizer cannot start within such a limit
  assert.equal(status, 1);
  assert.match(stderr, /building KNNvKR needs \d+ MB of memory, and only \d+ MB is available/);
  assert.deepEqual(readdirSync(dir), []);
});

test('a build that will not fit the disk says so before it starts', (t) => {
  const { bavail, bsize } = statfsSync('/dev/shm');
  if (bavail * bsize > 28e9) return t.skip('no file system here is known to be too small');
  const dir = mkdtempSync('/dev/shm/tremolo-');
  t.after(() => rmSync(dir, { recursive: true }));
  const args = ['build', '--dir', dir, '--men=5', '--time=1'];
  assertFails(args, 1, /the tables need about \d+ GB of disk, and only .* is free/);
  assert.deepEqual(readdirSync(dir), []);
});

test('a full disk or a stop leaves no part of a table', () => {
  const [dir, path] = copyOfTables('full');
  rmSync(path);
  symlinkSync('/dev/full', `${path}.part`);
  assertFails(['build', '--dir', dir, '--men', '2'], 1, /KvR\.table: .*No space/);
  assertFails(['build', '--dir', dir, '--time', '0.000001'], 1, /stopped with 20 of 714/);
  assert.equal(readdirSync(join(scratch, dir)).length, 20 + 21);
  assert.match(output(['tables', 'build', '--dir', dir, '--men', '2']), /1 of them new/);
});

test('what has no table is refused', () => {
  assertFails(['probe', '--moves', 'e3'], 1, /32 men/);
  assertFails(['probe', '--variant', 'italian', '--fen', ROOK_WINS], 2, /only Losing Chess/);
  assertFails(['build', '--fen', ROOK_WINS], 2, /positions go with probe/);
  assertFails(['probe', '--file', '-'], 1, /holds no FEN/);
  assertFails(['build', '--men', '6'], 2, /from 2 to 5/);
  assertFails(['build', 'KQRvKQR'], 2, /at most 5 men/);
});
