import type { Color, EngineLine } from '../api/types';

// Beyond this a score is no evaluation: the engine has seen a mate.
const DECISIVE = 25_000;

const forWhite = (score: number, side: Color): number => (side === 'white' ? score : -score);

// From -1 to 1 for White. The scale is a guess, and wider where there are many more men.
export function advantage(score: number, side: Color, boardSize: number): number {
  return Math.tanh(forWhite(score, side) / (boardSize > 8 ? 1500 : 400));
}

export function scoreText({ score, mate }: EngineLine, side: Color): string {
  if (mate) return `#${forWhite(mate, side)}`;
  if (score < -DECISIVE) return 'allows #';
  const pawns = Math.round(forWhite(score, side) / 10) / 10;
  return `${pawns > 0 ? '+' : ''}${pawns.toFixed(1)}`;
}
