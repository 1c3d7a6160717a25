// Makes a very large proof, and takes it through the commands. Fails if any needs over 2 GB.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder, TREMOLO } from './measure.js';

const [tables = '', positions = '20000000'] = process.argv.slice(2);
const MOST_MEGABYTES = 2048;
const folder = scratchFolder();
const file = join(folder, 'large.proof');
const store = `--store=${join(folder, 'store')}`;

function measure(name: string, command: string[]): string {
  const { status, stdout, stderr } = spawnSync('time', ['-f', '%U %S %e %M', ...command], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  const [user = NaN, system = NaN, seconds = NaN, kilobytes = NaN] = (
    stderr.trim().split('\n').at(-1) ?? ''
  )
    .split(' ')
    .map(Number);
  const megabytes = Math.round(kilobytes / 1024);
  console.log(
    `${name}: ${megabytes} MB, ${(user + system).toFixed(1)} s of processor time in ${seconds} s`,
  );
  if (status !== 0 || !(megabytes <= MOST_MEGABYTES)) throw new Error(`${name} fails\n${stderr}`);
  return stdout;
}

const proof = (action: string, ...args: string[]): string =>
  measure(`proof ${action}`, [TREMOLO, 'proof', action, ...args, '--tables=none', '--json']);

console.log(measure('making it', ['build/bench/large_proof', tables, positions, file]).trim());
console.log(`The file has ${(statSync(file).size / 2 ** 20).toFixed(1)} MB.`);
const { nodes } = JSON.parse(proof('verify', file)) as { nodes: number };
if (nodes < Number(positions)) throw new Error(`the proof has only ${nodes} positions`);
proof('add', file, store);
const { id } = JSON.parse(proof('list', store).split('\n')[0] ?? '') as { id: string };
proof('save', id, store, `--out=${join(folder, 'saved.proof')}`);
proof('merge', file, `--out=${join(folder, 'merged.proof')}`);
