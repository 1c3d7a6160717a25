// Builds the same endgame tables with Tremolo and with the Syzygy generator, and compares the
// processor time of one thread. Usage: tables.js FOLDER, which holds gtbgen and gtbgenp.
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { runOnProcessor, scratchFolder, sum, TREMOLO } from './measure.js';

// The pawnless ones include all that the pawn can promote to.
const STAGES: [string, string[]][] = [
  ['Two men', ['--men', '2']],
  ['Three men', ['--men', '3']],
  ['Four men, no pawn', ['KRvKN', 'KRvQN', 'KRvRN', 'KRvBN', 'KRvNN', 'QRBvN']],
  ['Four men, a pawn', ['KRvNP']],
];

const [generators] = process.argv.slice(2).map((path) => resolve(path));
if (!generators) throw new Error('name the folder of the Syzygy generator');
const tremolo = resolve(TREMOLO);
process.chdir(scratchFolder());
process.env.GTBPATH = '.';
mkdirSync('ours');

const processorSeconds = (command: string, args: string[]): number =>
  runOnProcessor(command, args).seconds;

const pawnsIn = (name: string): number => name.split('P').length - 1;
const bytesIn = (folder: string, pattern: RegExp): number =>
  sum(readdirSync(folder).map((f) => (pattern.test(f) ? statSync(join(folder, f)).size : 0)));

for (const [title, args] of STAGES) {
  const before = readdirSync('ours');
  const ours = processorSeconds(tremolo, ['tables', 'build', '--dir=ours', '--threads=1', ...args]);
  const names = readdirSync('ours')
    .filter((file) => !before.includes(file) && file.endsWith('.table'))
    .map((file) => basename(file, '.table'))
    .sort((a, b) => pawnsIn(a) - pawnsIn(b));
  const generate = (name: string): number =>
    processorSeconds(join(generators, pawnsIn(name) ? 'gtbgenp' : 'gtbgen'), ['-t', '1', name]);
  const theirs = sum(names.map(generate));
  console.log(
    `${title} (${names.length}): Tremolo ${ours.toFixed(2)} s, Syzygy ${theirs.toFixed(2)} s, ` +
      `${(theirs / ours).toFixed(1)} times as fast`,
  );
}
console.log(`Bytes: Tremolo ${bytesIn('ours', /\.table$/)}, Syzygy ${bytesIn('.', /\.[gs]tb/)}`);
