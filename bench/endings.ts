// Solves random positions of the endings in a folder without tables, and fails if a verdict contradicts them.
// Usage: endings.js TABLES [COUNT]
import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { ask } from './measure.js';

const NODES = 100_000;
const [tables = '', count = '3000'] = process.argv.slice(2);

// Each number of men gets the same share, however many endings it has.
const names = readdirSync(tables).flatMap((file) => /^(\w+)\.table$/.exec(file)?.[1] ?? []);
const bySize = [...new Set(names.map(({ length }) => length))]
  .sort()
  .map((size) => names.filter(({ length }) => length === size).sort());

// The same seed and tables always give the same position. One in three is near the fifty-move limit.
function randomEnding(seed: number): string {
  const bytes = [...createHash('sha512').update(`${seed}`).digest()];
  const below = (bound: number): number => (bytes.pop() ?? 0) % bound;
  const board = Array<string>(64).fill('1');
  const endings = bySize[below(bySize.length)] ?? [];
  const name = endings[(below(256) * 256 + below(256)) % endings.length] ?? '';
  const [white = '', black = ''] = below(2) ? name.split('v') : name.split('v').reverse();
  for (const man of white + black.toLowerCase()) {
    let square;
    do square = /p/i.test(man) ? 8 + below(48) : below(64);
    while (board[square] !== '1');
    board[square] = man;
  }
  const ranks = board.join('').replace(/.{8}(?!$)/g, '$&/');
  const placement = ranks.replace(/1+/g, (gap) => `${gap.length}`);
  return `${placement} ${'wb'.charAt(below(2))} - - ${below(3) ? 0 : 80 + below(20)} 90`;
}

const verdictOf = (command: string[], fen: string): string =>
  ask<{ verdict: string }>([...command, '--fen', fen]).verdict;

const SOLVE = ['solve', '--tables=none', '--threads=1', '--hash=16', `--nodes=${NODES}`];
const tally: Record<string, number> = {};
for (let seed = 0; seed < Number(count); seed++) {
  const fen = randomEnding(seed);
  const verdict = verdictOf(SOLVE, fen);
  tally[verdict] = (tally[verdict] ?? 0) + 1;
  if (verdict !== 'unknown' && verdict !== verdictOf(['tables', 'probe', '--dir', tables], fen)) {
    throw new Error(`${fen}: the tables contradict the verdict "${verdict}"`);
  }
}
console.log(`${count} endings, and no verdict contradicts the tables:`, tally);
