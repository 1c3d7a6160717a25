import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { scratch } from '../support/tremolo.js';

test('the include check refuses an include from a later part', () => {
  for (const folder of ['include', 'app', 'src/core']) {
    mkdirSync(`${scratch}/${folder}`, { recursive: true });
  }
  const check = (include) => {
    writeFileSync(`${scratch}/src/core/a.c`, `#include ${include}\n`);
    return spawnSync('scripts/check-includes', [scratch]).status === 0;
  };
  const includes = ['"base/error.h"', '"core/move.h"', '"game/game.h"', '<glib.h>'];
  assert.deepEqual(includes.map(check), [true, true, false, false]);
});
