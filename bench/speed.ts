// Times Tremolo beside its peers. Runs alternate, so that a noisy machine slows both alike.
// Usage: speed.js [--peer STOCKFISH] [--games FILE.pgn] [--positions FILE.tsv]
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { median, readFens, run, type Run, scratchFolder, TREMOLO } from './measure.js';

const ROUNDS = 7;

function counted(result: Run, count: number): number {
  if (!result.output.includes(String(count))) throw new Error(`expected the count ${count}`);
  return result.seconds;
}

function repeat<T>(times: number, measure: () => T): T[] {
  return Array.from({ length: times }, measure);
}

function compare(title: string, ours: () => number, peer: () => number): void {
  const pairs = repeat(ROUNDS, () => ({ ours: ours(), peer: peer() }));
  const seconds = (side: 'ours' | 'peer'): string => median(pairs.map((p) => p[side])).toFixed(3);
  const ratio = median(pairs.map((p) => p.peer / p.ours)).toFixed(1);
  console.log(`${title}: ${seconds('ours')} s against ${seconds('peer')} s, ${ratio}x as fast`);
}

// The peer's start-up is taken off its time. Tremolo's is not.
function compareLosingPerft(peer: string): void {
  const count = 46264162;
  const setup =
    'setoption name Use NNUE value false\nsetoption name UCI_Variant value antichess\n' +
    'position startpos\n';
  compare(
    'Losing perft 6, against multi-variant Stockfish',
    () => counted(run(TREMOLO, ['perft', '--depth=6']), count),
    () =>
      counted(run(peer, [], `${setup}go perft 6\nquit\n`), count) -
      run(peer, [], `${setup}quit\n`).seconds,
  );
}

function compareTremendousPerft(): void {
  const count = 63352768;
  compare(
    'Tremendous perft 4, against square by square',
    () => counted(run(TREMOLO, ['perft', '--variant=tremendous', '--depth=4']), count),
    () => counted(run('build/bench/square_perft', ['4']), count),
  );
}

function timeReplay(games: string): void {
  const folder = scratchFolder();
  const file = join(folder, 'games.pgn');
  for (const copies of [20, 200]) {
    writeFileSync(file, `${readFileSync(games, 'utf8')}\n`.repeat(copies));
    const args = ['--format=%M', `--output=${folder}/memory`, TREMOLO, 'replay', '--json', file];
    const runs = repeat(ROUNDS, () => run('time', args));
    const count = (runs[0]?.output ?? '').split('\n').length - 1;
    const rate = Math.round(count / median(runs.map((r) => r.seconds)));
    const kilobytes = readFileSync(`${folder}/memory`, 'utf8').trim();
    console.log(`replay --json of ${count} games: ${rate} games a second, in ${kilobytes} KB`);
  }
}

function showMilliseconds(args: string[], times: number): number {
  return 1000 * median(repeat(times, () => run(TREMOLO, ['show', '--json', ...args]).seconds));
}

function timePositions(table: string): void {
  const times = readFens(table).map((fen) => showMilliseconds([`--fen=${fen}`], 3));
  console.log(
    `show, the slowest of ${times.length} positions: ${Math.max(...times).toFixed(1)} ms`,
  );
}

const { values } = parseArgs({
  options: { peer: { type: 'string' }, games: { type: 'string' }, positions: { type: 'string' } },
});
if (values.peer) compareLosingPerft(values.peer);
compareTremendousPerft();
if (values.games) timeReplay(values.games);
console.log(`show, from start to exit: ${showMilliseconds([], 51).toFixed(1)} ms`);
if (values.positions) timePositions(values.positions);
