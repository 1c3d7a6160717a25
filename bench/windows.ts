// The engine for Windows under Wine against the native one: their speed, and a match on the clock.
// Usage: node windows.js [GAMES]
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TREMOLO, median, run, scratchFolder } from './measure.js';

const NATIVE = ['build/tremolo-engine'];
const WINDOWS = ['wine', 'build/windows/tremolo-engine.exe'];
const ROUNDS = 5;
const SEARCHES = [
  ['losing', 'e2e3 b7b6', 1_500_000],
  ['tremendous', 'i7h9 f10g8 e11f9', 1_500_000],
  ['italian', 'e2e4 e7e5 d7d5', 1_500_000],
] as const;

const timeFile = join(scratchFolder(), 'time');

function processorSeconds(engine: string[], input: string): number {
  run('time', ['--format=%U %S', `--output=${timeFile}`, ...engine, '--seed=1'], input);
  const [user = NaN, system = NaN] = readFileSync(timeFile, 'utf8').split(' ').map(Number);
  return user + system;
}

spawnSync('wineboot', ['--init'], { stdio: 'ignore' });
for (const [variant, moves, nodes] of SEARCHES) {
  const go = `setoption name UCI_Variant value ${variant}\nposition startpos moves ${moves}\ngo nodes`;
  // Less the start-up.
  const secondsOf = (engine: string[]): number =>
    processorSeconds(engine, `${go} ${nodes}\n`) - processorSeconds(engine, `${go} 1\n`);
  const ratios = Array.from({ length: ROUNDS }, () => secondsOf(NATIVE) / secondsOf(WINDOWS));
  const percents = ratios.map((ratio) => Math.round(100 * ratio));
  console.log(`${variant}: ${median(percents)}% of native speed (${percents.join(', ')})`);
}

const games = process.argv[2] ?? '200';
const engines = [WINDOWS, NATIVE].map((engine) => `--engine=${engine.join(' ')}`);
console.log(run(TREMOLO, ['match', ...engines, `--games=${games}`, '--clock=0.2+0.005']).output);
