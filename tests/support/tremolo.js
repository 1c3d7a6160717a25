// Runs the built program for the tests.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

export const TREMOLO = resolve(process.env.TREMOLO ?? 'build/tremolo');

// A folder for the whole test file. It also stands in for the user's own folders.
export const scratch = mkdtempSync(join(tmpdir(), 'tremolo-test-'));
process.env.XDG_CONFIG_HOME = join(scratch, 'config');
process.env.XDG_DATA_HOME = join(scratch, 'data');
process.env.XDG_CACHE_HOME = join(scratch, 'cache');
process.env.TMPDIR = scratch;
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

export function run(args, input = '', options = {}) {
  const result = spawnSync(TREMOLO, args, { input, cwd: scratch, maxBuffer: 2 ** 28, ...options });
  const { status, stdout, stderr } = result;
  assert.doesNotMatch(String(stderr), /Sanitizer|runtime error/);
  return { status, bytes: stdout, stdout: String(stdout), stderr: String(stderr) };
}

export function output(args, input, options) {
  const result = run(args, input, options);
  assert.equal(result.status, 0, result.stderr);
  return result.stdout;
}

export const parseLines = (text) => text.split('\n').filter(Boolean).map(JSON.parse);

export const answers = (args, input, options) =>
  parseLines(output([...args, '--json'], input, options));

export const answer = (...args) => answers(args).at(-1);

// A Tremendous FEN from a list such as "Ka1 Qb2 kp16".
export function tremendousFen(men, fields) {
  const ranks = Array.from({ length: 16 }, () => Array(16).fill('.'));
  for (const man of men.split(' ')) ranks[16 - man.slice(2)][man.charCodeAt(1) - 97] = man[0];
  const board = ranks.map((rank) => rank.join('').replace(/\.+/g, (run) => run.length));
  return `${board.join('/')} ${fields}`;
}

export function seededRandom(seed) {
  return (bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}

// A conversation with the UCI engine, which must end cleanly with the test.
export function startEngine(test, args = ['uci'], program = TREMOLO) {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const exited = once(child, 'exit');
  test.after(async () => {
    child.stdin.end('quit\n');
    assert.deepEqual(await exited, [0, null]);
  });
  // Sends commands, and returns the lines up to the first that begins with `until`.
  return async (commands, until) => {
    child.stdin.write(`${commands}\n`);
    const seen = [];
    while (!seen.at(-1)?.startsWith(until)) {
      const { value, done } = await lines.next();
      assert.ok(!done, `the engine ended before "${until}"`);
      seen.push(value);
    }
    return seen;
  };
}
