// False clocks for the program, through libfaketime.
import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';

const withFaketime = (settings) => ({
  ...process.env,
  LD_PRELOAD: String(execFileSync('faketime', ['-m', '-f+0', 'printenv', 'LD_PRELOAD'])).trim(),
  NO_FAKE_STAT: '1',
  ASAN_OPTIONS: 'verify_asan_link_order=0',
  ...settings,
});

// An environment in which a minute passes in a moment.
export const fastClock = () => withFaketime({ FAKETIME: '+0 x100' });

// The rename keeps the program from reading half a time.
function setClock(file, ms) {
  writeFileSync(`${file}.part`, new Date(ms).toISOString().replace('T', ' ').replace('Z', ''));
  renameSync(`${file}.part`, file);
}

// An environment in which time stands still, except when advanceClock moves it. `file` holds it.
export function manualClock(file) {
  setClock(file, Date.UTC(2020, 0));
  return withFaketime({ FAKETIME_TIMESTAMP_FILE: file, FAKETIME_NO_CACHE: '1', TZ: 'UTC' });
}

export function advanceClock({ FAKETIME_TIMESTAMP_FILE: file }, ms) {
  setClock(file, Date.parse(`${readFileSync(file, 'utf8').replace(' ', 'T')}Z`) + ms);
}
