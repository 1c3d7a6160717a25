// Times the review of a file of Losing Chess games, and counts how many it finds of the thrown wins
// that solving each position finds. Fails if it misses more than 2%, or contradicts a verdict.
// Usage: review.js GAMES.pgn [--solver PROGRAM]
import { makeFen } from 'chessops/fen';
import { parsePgn, startingPosition } from 'chessops/pgn';
import { parseSan } from 'chessops/san';
import { makeUci } from 'chessops/util';
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { run, runOnProcessor, TREMOLO } from './measure.js';

const SOLVE = ['solve', '--nodes=2000000', '--threads=1', '--tables=none', '--json'];
const ANALYSE = ['analyse', '--tables=none', '--store=none', '--json'];
const LEAST_RECALL = 0.98;
// The verdicts of earlier runs. Remove it when the solver changes.
const CACHE = 'build/review-reference.tsv';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { solver: { type: 'string', default: TREMOLO } },
});
const [file = ''] = positionals;

interface Line {
  fen: string;
  moves: string[];
  isForced: boolean[];
}

interface Turn {
  before: string;
  after: string;
  throws_win: boolean;
}

function readLines(): Line[] {
  return parsePgn(readFileSync(file, 'utf8')).map((game) => {
    const position = startingPosition(game.headers).unwrap();
    const line: Line = { fen: makeFen(position.toSetup()), moves: [], isForced: [] };
    for (const { san } of game.moves.mainline()) {
      const move = parseSan(position, san);
      if (!move) throw new Error(`${file}: ${san} is illegal`);
      const targets = [...position.allDests().values()].flatMap((squares) => [...squares]);
      line.isForced.push(targets.length === 1 && !san.includes('='));
      line.moves.push(makeUci(move));
      position.play(move);
    }
    return line;
  });
}

const verdicts = new Map(
  readFileSync(CACHE, { encoding: 'utf8', flag: 'a+' })
    .split('\n')
    .map((row) => row.split('\t') as [string, string]),
);

const argumentsAt = (line: Line, ply: number): string[] => [
  `--fen=${line.fen}`,
  `--moves=${line.moves.slice(0, ply).join(' ')}`,
];

const keyAt = (line: Line, ply: number): string =>
  createHash('sha256').update(argumentsAt(line, ply).join()).digest('base64');

function verdictAt(line: Line, ply: number): string {
  const key = keyAt(line, ply);
  let verdict = verdicts.get(key);
  if (!verdict) {
    const { output } = run(values.solver ?? TREMOLO, [...SOLVE, ...argumentsAt(line, ply)]);
    verdict = (JSON.parse(output) as { verdict: string }).verdict;
    verdicts.set(key, verdict);
    appendFileSync(CACHE, `${key}\t${verdict}\n`);
  }
  return verdict;
}

// One side of a move is often enough to rule it out, so a position is solved only if it matters.
function throwsWin(line: Line, ply: number): boolean {
  if (line.isForced[ply] || (verdicts.get(keyAt(line, ply)) ?? 'win') !== 'win') return false;
  return ['win', 'draw'].includes(verdictAt(line, ply + 1)) && verdictAt(line, ply) === 'win';
}

function review(): Turn[][] {
  const start = performance.now();
  const { seconds: used, output } = runOnProcessor(TREMOLO, [...ANALYSE, file]);
  const seconds = (performance.now() - start) / 1000;
  console.log(
    `The review took ${seconds.toFixed(0)} s, and ${used.toFixed(0)} s of processor time`,
  );
  const games = output.trim().split('\n');
  return games.map((game) => (JSON.parse(game) as { turns: Turn[] }).turns);
}

function checkVerdicts(line: Line, turns: Turn[], game: number): void {
  turns.forEach(({ before }, ply) => {
    const solved = verdicts.get(keyAt(line, ply)) ?? 'unknown';
    if (before !== solved && before !== 'unknown' && solved !== 'unknown') {
      throw new Error(`game ${game + 1}, ply ${ply + 1}: the review says ${before}, not ${solved}`);
    }
  });
}

const lines = readLines();
const thrown = lines.flatMap((line, game) =>
  line.moves.flatMap((_, ply) => (throwsWin(line, ply) ? [{ game, ply }] : [])),
);
console.log(
  `${lines.length} games, in which solving each position finds ${thrown.length} thrown wins`,
);

const reviews = review();
lines.forEach((line, game) => checkVerdicts(line, reviews[game] ?? [], game));
const missed = thrown.filter(({ game, ply }) => !reviews[game]?.[ply]?.throws_win);
for (const { game, ply } of missed) console.log(`Missed: game ${game + 1}, ply ${ply + 1}`);
const found = thrown.length - missed.length;
const more = reviews.flat().filter((turn) => turn.throws_win).length - found;
const percent = ((100 * found) / thrown.length).toFixed(1);
console.log(`It finds ${found} of them (${percent}%), and ${more} more`);
process.exitCode = found >= LEAST_RECALL * thrown.length ? 0 : 1;
