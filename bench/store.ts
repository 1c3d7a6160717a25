// What a large store of proofs costs the commands: their start, and the speed of their searches.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { median, run, scratchFolder, TREMOLO } from './measure.js';

const POSITIONS = process.argv[2] ?? '20000000';
const ROUNDS = 41; // a single ratio may be a fifth off
const store = join(scratchFolder(), 'store');

interface Usage {
  milliseconds: number; // of processor time
  megabytes: number;
  nodes: number;
}

function usageOf(args: string[]): Usage {
  const command = ['-f', '%U %S %M', TREMOLO, ...args, '--tables=none', '--json'];
  const { stdout, stderr } = spawnSync('time', command, { encoding: 'utf8' });
  const [user = NaN, system = NaN, kilobytes = NaN] = (stderr.trim().split('\n').at(-1) ?? '')
    .split(' ')
    .map(Number);
  const { nodes } = JSON.parse(stdout.trim().split('\n').at(-1) ?? '') as { nodes: number };
  return { milliseconds: 1000 * (user + system), megabytes: kilobytes / 1024, nodes };
}

function measureStart(args: string[]): void {
  const whole = [...args, `--store=${store}`];
  const times = Array.from({ length: ROUNDS }, () => 1000 * run(TREMOLO, whole).seconds);
  const { megabytes } = usageOf(whole);
  console.log(
    `${args[0]} starts and answers in ${median(times).toFixed(1)} ms, ${megabytes.toFixed(0)} MB`,
  );
}

// The position is too hard to be solved, so that every run spends all its nodes.
function compareSpeed(args: string[]): void {
  const speed = (where: string): number => {
    const { nodes, milliseconds } = usageOf([...args, '--moves=e3 b6', `--store=${where}`]);
    return nodes / milliseconds;
  };
  const ratios = Array.from({ length: ROUNDS }, () => speed(store) / speed('none'));
  console.log(`${args[0]}: ${median(ratios).toFixed(3)} times the speed without a store`);
}

execFileSync('build/bench/fill_store', [store, POSITIONS, 'assets/large-openings.proof'], {
  stdio: 'inherit',
});
console.log(
  `On disk: ${execFileSync('du', ['-sm', store], { encoding: 'utf8' }).split('\t')[0]} MB`,
);
// The mirror image of 1. e3 a6, which only the store has.
const stored = '--fen=rnbkqbnr/ppppppp1/7p/8/8/3P4/PPP1PPPP/RNBKQBNR w';
measureStart(['solve', stored]);
measureStart(['analyse', stored, '--depth=1']);
compareSpeed(['solve', '--nodes=5000000', '--hash=256']);
compareSpeed(['analyse', '--nodes=2000000']);
