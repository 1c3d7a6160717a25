// Joins what is looked up of a position to what a search of it has found.
import type { Knowledge, SolverReport, Value, Verdict } from '../api/types';

export function bareValue(verdict: Verdict): Value {
  return { verdict, wins_in: null, needs_tables: false, proof_nodes: null, table: null };
}

// A look-up ignores the game's repetitions, so after one its verdict is in doubt.
export const needsSearch = ({ verdict, has_repeats }: Knowledge): boolean =>
  verdict === 'unknown' || has_repeats;

// A search heeds repetitions, so its verdicts replace all that were looked up.
export function withReport(knowledge: Knowledge, report: SolverReport): Knowledge {
  const { verdict, wins_in, needs_tables, proof_nodes, standings, move: best } = report;
  const value = { verdict, wins_in, needs_tables, proof_nodes, table: null };
  const verdictOf = (uci: string): Verdict =>
    uci === best ? verdict : (standings.find(({ move }) => move === uci)?.verdict ?? 'unknown');
  const moves = knowledge.moves
    .map(({ uci, san }) => ({ uci, san, ...bareValue(verdictOf(uci)) }))
    .sort((a, b) => Number(b.uci === best) - Number(a.uci === best));
  return { ...knowledge, ...value, moves, has_repeats: false };
}
