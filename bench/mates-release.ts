// Compares the mate finder with another build's, on one thread and by processor time, which a busy
// machine changes less than the clock.
import { join } from 'node:path';
import { finalAnswer, readColumn, readFens, run, runOnProcessor, sum, TREMOLO } from './measure.js';

const PROOF_SECONDS = 10;
const MATE_SECONDS = 60;
const FIRST_PROOF = 5; // moves
const FULL_ARMIES = 'bench/full-armies.tsv';

// Each table with its variant, and how often it is solved: the quick ones are lost in noise.
const TABLES = [
  ['tremendous-hard-mates.tsv', 'tremendous', 1],
  ['tremendous-mates.tsv', 'tremendous', 5],
  ['italian-mates.tsv', 'italian', 5],
] as const;

interface Answer {
  verdict: string;
  moves: string[];
  seconds: number;
}

// A run that uses up its processor time is killed, and counts as unknown.
function solve(program: string, variant: string, fen: string, cap: number): Answer {
  const flags = [`--variant=${variant}`, `--fen=${fen}`, '--threads=1', '--time=3600', '--json'];
  const timed = runOnProcessor(program, ['mate', ...flags], '', cap);
  if (!timed.output.includes('"verdict"')) {
    return { verdict: 'unknown', moves: [], seconds: timed.seconds };
  }
  return finalAnswer<Answer>(timed);
}

function compareTable(release: string, path: string, variant: string, rounds: number): string {
  const fens = readFens(path);
  const ours: Answer[] = [];
  const theirs: Answer[] = [];
  for (let round = 0; round < rounds; round++) {
    for (const fen of fens) {
      const answer = solve(TREMOLO, variant, fen, MATE_SECONDS);
      if (round === 0 && answer.verdict === 'mate') {
        run('build/bench/replay_mate', [variant, fen, ...answer.moves]);
      }
      ours.push(answer);
      theirs.push(solve(release, variant, fen, MATE_SECONDS));
    }
  }
  const total = (answers: Answer[]): number => sum(answers.map((a) => a.seconds)) / rounds;
  const describe = (answers: Answer[]): string =>
    `${answers.filter((a) => a.verdict === 'mate').length / rounds} of ${fens.length} ` +
    `in ${total(answers).toFixed(2)} s`;
  const ratio = (total(theirs) / total(ours)).toFixed(2);
  return `${describe(ours)}; the release ${describe(theirs)}; ${ratio}x as fast`;
}

// Lengthens the series until the release fails to prove that it has no mate, and then tries that.
function compareProofs(release: string, variant: string, fen: string): string {
  const prove = (program: string, moves: number): Answer =>
    solve(program, variant, fen.replace(/\d+$/, String(moves)), PROOF_SECONDS);
  let proved = `fewer than ${FIRST_PROOF} moves`;
  for (let moves = FIRST_PROOF; ; moves++) {
    const theirs = prove(release, moves);
    if (theirs.verdict !== 'none') {
      const { verdict, seconds } = prove(TREMOLO, moves);
      return (
        `the release proves ${proved}; for ${moves} it says ${theirs.verdict}, ` +
        `and this build ${verdict} after ${seconds.toFixed(1)} s`
      );
    }
    proved = `${moves} moves in ${theirs.seconds.toFixed(1)} s`;
  }
}

export function compareWithRelease(release: string, data: string): void {
  for (const [table, variant, rounds] of TABLES) {
    console.log(`${table}: ${compareTable(release, join(data, table), variant, rounds)}`);
  }
  const variants = readColumn(FULL_ARMIES, 'variant');
  readFens(FULL_ARMIES).forEach((fen, row) => {
    const variant = variants[row] ?? '';
    console.log(`Full armies ${row + 1}, ${variant}: ${compareProofs(release, variant, fen)}`);
  });
}
