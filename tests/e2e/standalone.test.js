// tremolo-engine, as the build for this machine makes it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { testEngine } from '../support/engine.js';
import { TREMOLO, scratch } from '../support/tremolo.js';

const built = (name) => join(dirname(TREMOLO), name);

testEngine([built('tremolo-engine')]);

const librariesOf = (name) =>
  [...String(execFileSync('objdump', ['-p', built(name)])).matchAll(/NEEDED +lib(\w+)/g)]
    .map(([, library]) => library)
    .filter((library) => !['m', 'pthread', 'asan', 'ubsan'].includes(library))
    .sort();

test('the engine and the library load nothing beyond libc, zstd and xxHash', () => {
  assert.deepEqual(librariesOf('libtremolo.so'), ['c', 'xxhash', 'zstd']);
  assert.match(librariesOf('tremolo-engine').join(), /^c(,xxhash,zstd)?$/);
});

test('they need no more than that to configure', () => {
  const env = { ...process.env, PKG_CONFIG_LIBDIR: scratch, PKG_CONFIG_PATH: '' };
  for (const library of ['libzstd', 'libxxhash']) {
    const folder = String(execFileSync('pkg-config', ['--variable=pcfiledir', library])).trim();
    execFileSync('cp', [join(folder, `${library}.pc`), scratch]);
  }
  const build = join(scratch, 'build');
  execFileSync('cmake', ['-S', '.', '-B', build], { env, stdio: 'pipe' });
  const targets = String(execFileSync('cmake', ['--build', build, '--target', 'help']));
  assert.match(targets, / tremolo-engine\b/);
  assert.doesNotMatch(targets, / tremolo$/m);
});
