// Runs make on pretended systems, whose commands are all mocks that install nothing.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../support/tremolo.js';

const UBUNTU_22 = {
  cmake: '3.22.1-1ubuntu1',
  'libglib2.0-dev': '2.72.4-0ubuntu2',
  'libwebsockets-dev': '4.0.20-2ubuntu1',
  nodejs: '12.22.9~dfsg-1ubuntu3',
};
const NEW_ENOUGH = { ...UBUNTU_22, 'libwebsockets-dev': '4.10.0-1', nodejs: '1:18.19.1+dfsg-6' };
const NPM = { npm: 'echo 9.2.0' };

const TOOLS = execFileSync('sh', ['-c', 'which sh make cat sed head sort env find getconf touch'])
  .toString()
  .trim()
  .split('\n');

// `offers` are apt's versions. Each of `mocks` is a command's script.
function make(args, offers, mocks = {}) {
  const root = mkdtempSync(join(scratch, 'system-'));
  for (const folder of ['bin', 'scripts']) mkdirSync(join(root, folder));
  for (const file of [
    'Makefile',
    'CMakeLists.txt',
    'package-lock.json',
    'scripts/install-packages',
  ]) {
    copyFileSync(file, join(root, file));
  }
  for (const tool of TOOLS) symlinkSync(tool, join(root, 'bin', tool.split('/').at(-1)));
  const candidates = Object.entries(offers).map(([name, version]) => `${name}) v='${version}';;`);
  const commands = {
    id: 'echo 0',
    'apt-get': 'echo "$*" >>calls; touch lists',
    'apt-cache': `[ -e lists ] || exit 0; v='(none)'; case $2 in ${candidates.join(' ')} esac
      printf '%s:\\n  Installed: (none)\\n  Candidate: %s\\n' "$2" "$v"`,
    ...mocks,
  };
  for (const [name, script] of Object.entries(commands)) {
    writeFileSync(join(root, 'bin', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  writeFileSync(join(root, 'calls'), '');
  const { stderr } = spawnSync('make', args, { cwd: root, env: { PATH: join(root, 'bin') } });
  return { said: String(stderr), calls: readFileSync(join(root, 'calls'), 'utf8') };
}

test('nothing is installed when apt offers a version that is too old', () => {
  const { said, calls } = make(['serve'], UBUNTU_22);
  assert.equal(calls, 'update -qq\n');
  assert.match(said, /libwebsockets-dev must be 4.1 or newer, but 4.0.20 is what apt offers/);
  assert.match(said, /nodejs must be 18 or newer, but 12.22.9/);
  assert.match(said, /Debian 12, Ubuntu 24.04[^]*make SITE=OFF/);
  assert.match(make(['SITE=OFF'], UBUNTU_22).calls, /^install .* cmake (?!.*(nodejs|websockets))/m);
});

test('a version that is installed and too old is named before anything runs', () => {
  const { said, calls } = make(['serve'], NEW_ENOUGH, {
    'pkg-config': 'case $* in *glib*) echo 2.66.8 ;; *) echo 9.9 ;; esac',
    cmake: '[ "$1" = --version ] && echo cmake version 3.18.4 || echo cmake >>calls',
    npm: '[ "$1" = --version ] && echo 9.2.0 || echo npm >>calls',
  });
  assert.equal(calls, '');
  assert.match(said, /cmake must be 3.21 or newer, but 3.18.4 is installed/);
  assert.match(said, /libglib2.0-dev must be 2.68 or newer, but 2.66.8 is installed/);
  assert.doesNotMatch(said, /SITE=OFF/);
});

test('versions are compared as numbers, and one that is installed counts before apt', () => {
  assert.match(make(['serve'], NEW_ENOUGH).calls, /^install .* libwebsockets-dev .* nodejs/m);
  const ownNode = make(['serve'], { ...NEW_ENOUGH, nodejs: '12.22.9' }, { node: 'echo v20.1.0' });
  assert.match(ownNode.calls, /^install (?!.*nodejs)/m);
});

test('the tests take the headless shell of Chromium where apt offers it, or else Chromium', () => {
  const debian = make(['test'], { ...NEW_ENOUGH, 'chromium-headless-shell': '140.0.1-1' }, NPM);
  assert.match(debian.calls, /^install .* chromium-headless-shell (?!.*chromium)/m);
  assert.match(make(['test'], NEW_ENOUGH, NPM).calls, /^install .* chromium (?!.*chromium)/m);
});
