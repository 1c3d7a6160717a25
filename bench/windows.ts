// The engine for Windows under Wine against the native one: their speed, and a match on the clock.
// Usage: node windows.js [GAMES]
import { TREMOLO, run } from './measure.js';
import { NATIVE, SEARCHES, searchSeconds, speedText } from './ports.js';

const WINDOWS = ['wine', 'build/windows/tremolo-engine.exe'];
const ROUNDS = 5;

for (const { variant, go } of SEARCHES) {
  const ratioOf = (): number => searchSeconds(NATIVE, go) / searchSeconds(WINDOWS, go);
  console.log(`${variant}: ${speedText(Array.from({ length: ROUNDS }, ratioOf))}`);
}

const games = process.argv[2] ?? '200';
const engines = [WINDOWS, NATIVE].map((engine) => `--engine=${engine.join(' ')}`);
console.log(run(TREMOLO, ['match', ...engines, `--games=${games}`, '--clock=0.2+0.005']).output);
