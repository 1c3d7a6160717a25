// What the tables and the solver can prove of the positions in a review of Losing Chess.
import { call } from '../api/connection';
import type { JudgedTurn, Line, Proved } from '../api/types';
import { needsSearch } from '../solve/knowledge';

const SOLVE_MS = 1000;

// Every position is looked up, but only those on either side of a marked move get a search.
export const isBesideMark = (judged: JudgedTurn[], index: number): boolean =>
  !!(judged[index]?.mark ?? judged[index - 1]?.mark);

export async function prove(line: Line, deservesSearch: boolean): Promise<Proved | null> {
  const known = await call('look_up', line);
  if (!needsSearch(known)) return { verdict: known.verdict, move: known.moves[0]?.uci ?? null };
  if (!deservesSearch) return null;
  const solved = await call('solve', { ...line, ms: SOLVE_MS });
  return { verdict: solved.verdict, move: solved.move };
}
