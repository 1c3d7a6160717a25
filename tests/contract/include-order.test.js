import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { scratch } from '../support/tremolo.js';

function passes(file, line) {
  const root = mkdtempSync(`${scratch}/tree-`);
  for (const folder of ['include', 'app/cli', 'src/base', 'src/core']) {
    mkdirSync(`${root}/${folder}`, { recursive: true });
  }
  writeFileSync(`${root}/${file}`, `${line}\n`);
  return spawnSync('scripts/check-includes', [root]).status === 0;
}

test('the include check refuses an include from a later part', () => {
  const includes = ['"base/error.h"', '"core/move.h"', '"game/game.h"', '<glib.h>'];
  assert.deepEqual(
    includes.map((include) => passes('src/core/a.c', `#include ${include}`)),
    [true, true, false, false],
  );
});

test('the include check leaves the system to src/base', () => {
  const where = (line) =>
    ['src/base/a.c', 'src/core/a.c', 'app/cli/a.c'].map((file) => passes(file, line));
  assert.deepEqual(where('#include <stdio.h>'), [true, true, true]);
  assert.deepEqual(where('    file_remove(path);'), [true, true, true]);
  assert.deepEqual(where('#include <unistd.h>'), [true, false, true]);
  assert.deepEqual(where('    FILE *file = fopen(path, "r");'), [true, false, true]);
  assert.deepEqual(where('#if defined(_WIN32)'), [true, false, false]);
});
