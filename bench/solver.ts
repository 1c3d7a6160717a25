// Times the solver from scratch, in processor seconds from a program's start to its exit, and then
// verifies each proof. The programs take turns, so that a noisy machine slows them alike. The release
// runs in every part. The peer runs in `wins`, as `PEER FEN NODES`, and prints "win" if the side to
// move wins. Positions get one thread and no tables, and openings `--threads` and `--tables`.
// Usage: solver.js [--parts PART,...] [--data DIR] [--release PATH] [--peer PATH] [--tables DIR]
//                  [--cap SECONDS] [--hash MB] [--threads N]
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { finalAnswer, readFens, runOnProcessor, sum, TREMOLO, verify } from './measure.js';

const PROOFS = 'build/bench/proofs';
const PEER_NODES = 16_000_000;
const NEGLIGIBLE_SECONDS = 0.05;
// Version 0.1.0 goes astray here, and takes a hundred times the peer's nodes.
const MISLEADING_WIN = 'rnb2bnr/pp2p2Q/8/8/2P5/8/P3PPPP/qN3BNR b - - 0 8';

// `seconds` is the limit by the clock for each solve.
type Part = { seconds: number } & (
  { table: string; extraFens?: string[]; hasPeer?: boolean } | { lines: string[] }
);

const replies = (moves: string): string[] => moves.split(' ').map((move) => `e3 ${move}`);

const PARTS: Record<string, Part> = {
  wins: { table: 'losing-wins.tsv', extraFens: [MISLEADING_WIN], hasPeer: true, seconds: 600 },
  'hard-wins': { table: 'losing-hard-wins.tsv', seconds: 600 },
  first: { lines: ['e4', 'd4', 'd3', 'Nc3'], seconds: 60 },
  hard: { lines: ['Nf3', 'f4', 'h4'], seconds: 1200 },
  'easy-replies': { lines: replies('d5 d6 Na6 g6 h6 Nf6 e5 f5'), seconds: 1200 },
  'long-replies': { lines: replies('a5 a6 f6 h5'), seconds: 1200 },
  'hard-replies': { lines: replies('Nc6 c6 b5 Nh6 g5 e6 c5 b6'), seconds: 600 },
};

const options = parseArgs({
  options: {
    parts: { type: 'string', default: 'wins,first' },
    data: { type: 'string', default: '' },
    release: { type: 'string' },
    peer: { type: 'string' },
    tables: { type: 'string', default: 'none' },
    cap: { type: 'string' },
    hash: { type: 'string', default: '1024' },
    threads: { type: 'string' },
  },
}).values;

interface Problem {
  name: string;
  flags: string[];
  tables: string;
  proof: string;
  wonFen?: string;
}

interface Timing {
  verdict: string;
  seconds: number;
}

interface Solution extends Timing {
  nodes: number;
  checked?: { nodes: number; seconds: number };
}

function problemsOf(part: Part): Problem[] {
  const limits = [`--time=${options.cap ?? part.seconds}`, `--hash=${options.hash}`];
  if ('lines' in part) {
    const threads = options.threads ? [`--threads=${options.threads}`] : [];
    return part.lines.map((moves) => ({
      name: `1. ${moves}`,
      flags: [`--moves=${moves}`, ...threads, ...limits],
      tables: options.tables,
      proof: join(PROOFS, `${moves.replace(' ', '-')}.proof`),
    }));
  }
  return [...readFens(join(options.data, part.table)), ...(part.extraFens ?? [])].map((fen) => ({
    name: fen,
    flags: [`--fen=${fen}`, '--threads=1', ...limits],
    tables: 'none',
    proof: join(PROOFS, 'win.proof'),
    wonFen: fen,
  }));
}

function solve(program: string, problem: Problem, ownFlags: string[]): Solution {
  const { name, flags, tables, proof, wonFen } = problem;
  rmSync(proof, { force: true });
  const args = ['solve', ...flags, `--tables=${tables}`, `--proof=${proof}`, ...ownFlags, '--json'];
  const answer = finalAnswer<Solution>(runOnProcessor(program, args));
  if (answer.verdict === 'unknown') return answer;
  const checked = verify(proof, tables);
  if (checked.verdict !== answer.verdict || (wonFen && answer.verdict !== 'win')) {
    throw new Error(`${name}: ${program} says ${answer.verdict}, and its proof ${checked.verdict}`);
  }
  return { ...answer, checked };
}

const solveAfresh = (problem: Problem): Solution =>
  solve(TREMOLO, problem, ['--checkpoint=none', '--store=none']);

// It keeps nothing from an earlier run, and would take "none" for a checkpoint's name.
const solveByRelease = (release: string, problem: Problem): Timing =>
  solve(release, { ...problem, proof: join(PROOFS, 'release.proof') }, []);

function solveByPeer(peer: string, { wonFen = '' }: Problem): Timing {
  const { seconds, output } = runOnProcessor(peer, [wonFen, `${PEER_NODES}`]);
  return { verdict: output.startsWith('win') ? 'win' : 'unknown', seconds };
}

interface Rival {
  name: string;
  solve: (problem: Problem) => Timing;
  timings: Timing[];
}

function rivalsIn(part: Part): Rival[] {
  const { release, peer } = options;
  const rivals: Rival[] = [];
  if (release) {
    rivals.push({ name: 'The release', solve: (p) => solveByRelease(release, p), timings: [] });
  }
  if (peer && 'table' in part && part.hasPeer) {
    rivals.push({ name: 'The peer', solve: (p) => solveByPeer(peer, p), timings: [] });
  }
  return rivals;
}

const printRow = (cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`);
const isProved = ({ verdict }: Timing): boolean => verdict !== 'unknown';
const secondsOf = (timings: Timing[]): number => sum(timings.map(({ seconds }) => seconds));
const describeTime = (timing: Timing): string =>
  `${isProved(timing) ? '' : 'over '}${timing.seconds.toFixed(3)}`;
const describeTotal = (timings: Timing[]): string =>
  `proves ${timings.filter(isProved).length} of ${timings.length} ` +
  `in ${secondsOf(timings).toFixed(2)} s`;

function compare(problems: Problem[], ours: Timing[], { name, timings }: Rival): void {
  if (!ours.every(isProved)) return console.log(`${name} ${describeTotal(timings)}.`);
  const bound = timings.every(isProved) ? '' : 'over ';
  const lead = `${bound}${(secondsOf(timings) / secondsOf(ours)).toFixed(2)}x`;
  console.log(`${name} ${describeTotal(timings)}; this build is ${lead} as fast.`);
  const [worst] = ours
    .map(({ seconds }, i) => ({ i, seconds, ratio: seconds / (timings[i]?.seconds ?? NaN) }))
    .filter(({ seconds }) => seconds > NEGLIGIBLE_SECONDS)
    .sort((a, b) => b.ratio - a.ratio);
  if (worst) {
    console.log(
      `  Where this build needs over ${1000 * NEGLIGIBLE_SECONDS} ms, it takes at worst ` +
        `${worst.ratio.toFixed(2)}x as long: ${problems[worst.i]?.name}`,
    );
  }
}

function measure(name: string, part: Part): void {
  const problems = problemsOf(part);
  const rivals = rivalsIn(part);
  const ofProof = ['Proof nodes', 'Bytes', 'Seconds to verify, by the clock'];
  printRow([name, 'Verdict', 'Seconds', ...rivals.map((rival) => rival.name), 'Nodes', ...ofProof]);
  const ours = problems.map((problem) => {
    const solution = solveAfresh(problem);
    const { verdict, nodes, checked } = solution;
    const times = [describeTime(solution)];
    for (const rival of rivals) {
      const timing = rival.solve(problem);
      rival.timings.push(timing);
      times.push(describeTime(timing));
    }
    const proof = checked
      ? [checked.nodes, statSync(problem.proof).size, checked.seconds.toFixed(2)]
      : [];
    printRow([problem.name, verdict, ...times, nodes, ...proof]);
    return solution;
  });
  console.log(`This build ${describeTotal(ours)} and ${sum(ours.map((s) => s.nodes))} nodes.`);
  for (const rival of rivals) compare(problems, ours, rival);
  console.log();
}

function refuse(reason: string): never {
  console.error(reason);
  process.exit(2);
}

const chosen = options.parts.split(',').map((name) => {
  const part = PARTS[name] ?? refuse(`the parts are ${Object.keys(PARTS).join(', ')}, not ${name}`);
  if ('table' in part && !options.data) refuse(`${name} needs --data, the folder of ${part.table}`);
  return { name, part };
});
mkdirSync(PROOFS, { recursive: true });
for (const { name, part } of chosen) measure(name, part);
