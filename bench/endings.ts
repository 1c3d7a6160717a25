// Solves random endings without tables, and fails if a verdict contradicts them.
// Usage: endings.js TABLES [COUNT]
import { createHash } from 'node:crypto';
import { ask } from './measure.js';

const NODES = 100_000;
const [tables = '', count = '3000'] = process.argv.slice(2);

// The same seed always gives the same ending. One in three is near the fifty-move limit.
function randomEnding(seed: number): string {
  const bytes = [...createHash('sha512').update(`${seed}`).digest()];
  const below = (bound: number): number => (bytes.pop() ?? 0) % bound;
  const board = Array<string>(64).fill('1');
  for (let placed = 0, men = 2 + below(3); placed < men;) {
    const role = 'pnbrqk'.charAt(below(6));
    const square = role === 'p' ? 8 + below(48) : below(64);
    if (board[square] !== '1') continue;
    const isWhite = placed < 2 ? placed === 0 : below(2) === 0;
    board[square] = isWhite ? role.toUpperCase() : role;
    placed++;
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
