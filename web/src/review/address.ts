// The address of the Retry page, which holds the whole exercise.
import { call } from '../api/connection';
import type { Mistake } from '../api/insight';
import { variantNamed } from '../api/session';
import type { Line, Move, Verdict } from '../api/types';
import { addressOf, queryValue } from '../common/router';
import { namesOf } from '../common/use-draft';
import { treeOfLine } from '../tree/load';
import { lineFrom, moveOf } from '../tree/tree';

// A turn to improve on. With `fen`, an address can do without a line that is too long for it.
export type Exercise = Pick<Mistake, 'line' | 'played' | 'better' | 'before'> & { fen?: string };

const MAX_ADDRESS = 3000;
const VERDICTS: Verdict[] = ['win', 'loss', 'draw'];

export const verdictNamed = (name?: string): Verdict =>
  VERDICTS.find((verdict) => verdict === name) ?? 'unknown';

// `game` is the path at which this site shows the game.
export function retryAddress(exercise: Exercise, game?: string): string {
  const { line, played, better, before, fen } = exercise;
  const usual = variantNamed(line.variant);
  const { ten_series = usual.ten_series } = line;
  const from = (start: string, moves: string[], back?: string): string =>
    addressOf('/retry', {
      variant: usual.name,
      ten_series: ten_series === usual.ten_series ? undefined : String(ten_series),
      fen: start === usual.start ? undefined : start,
      moves: moves.join(' '),
      played: namesOf(played).join(' '),
      better: namesOf(better).join(' '),
      before: before === 'unknown' ? undefined : before,
      game: back,
    });
  const whole = from(line.fen, line.moves, game);
  if (whole.length < MAX_ADDRESS || !fen) return whole;
  const short = from(fen, [], game);
  return short.length < MAX_ADDRESS ? short : from(fen, []);
}

export const queryMoves = (name: string): string[] =>
  queryValue(name)?.split(' ').filter(Boolean) ?? [];

// The moves that follow `fen`, in both notations.
export async function spelled(
  { variant, fen }: Line,
  moves: string[],
  ask = call,
): Promise<Move[]> {
  if (moves.length === 0) return [];
  const { root } = await treeOfLine({ variant, fen, moves }, ask);
  return lineFrom(root).slice(1).map(moveOf);
}

export async function exerciseOfAddress(): Promise<Exercise> {
  const variant = queryValue('variant');
  const agreed = queryValue('ten_series');
  const line = {
    variant,
    ten_series: agreed ? agreed === 'true' : undefined,
    fen: queryValue('fen') ?? variantNamed(variant).start,
    moves: queryMoves('moves'),
  };
  const { fen } = await call('position', line);
  const [played, better] = await Promise.all([
    spelled({ variant, fen }, queryMoves('played')),
    spelled({ variant, fen }, queryMoves('better')),
  ]);
  if (played.length === 0) throw new Error('This address names no move to retry.');
  return { line, fen, played, better, before: verdictNamed(queryValue('before')) };
}

// The link to the exercise's game, unless it leads to another site.
export function gameOfAddress(): string | undefined {
  const path = queryValue('game');
  return path && /^\/[a-z]/.test(path) ? path : undefined;
}
