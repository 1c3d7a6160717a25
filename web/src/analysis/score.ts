import type { Chances, Color, EngineLine, Report } from '../api/types';

// Beyond this a score is no evaluation: the engine has seen a mate.
const DECISIVE = 25_000;

// And beyond this, in Losing Chess, the endgame tables promise the result.
const SURE = 18_000;

const forWhite = (score: number, side: Color): number => (side === 'white' ? score : -score);

// The points that White may expect, from 0 to 1.
export const whiteShare = ({ expected }: Report, side: Color): number =>
  side === 'white' ? expected : 1 - expected;

export function chancesText({ win, draw, loss }: Chances, side: Color): string {
  const [white, black] = side === 'white' ? [win, loss] : [loss, win];
  const percent = (thousandths: number): string => `${Math.round(thousandths / 10)}%`;
  return `White ${percent(white)}, draw ${percent(draw)}, Black ${percent(black)}`;
}

export function scoreText({ score, mate, chances }: EngineLine, side: Color): string {
  if (mate) return `#${forWhite(mate, side)}`;
  if (chances && Math.abs(score) > SURE) return forWhite(score, side) > 0 ? '1-0' : '0-1';
  if (score < -DECISIVE) return 'allows #';
  const pawns = Math.round(forWhite(score, side) / 10) / 10;
  return `${pawns > 0 ? '+' : ''}${pawns.toFixed(1)}`;
}
