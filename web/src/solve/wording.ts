import type { Color, Knowledge, Value, Verdict } from '../api/types';
import { opposite } from '../common/notation';
import { titleOf } from '../common/wording';

export const VERBS: Record<Verdict, string> = {
  win: 'wins',
  draw: 'draws',
  loss: 'loses',
  unknown: 'unknown',
};

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

export const roughCount = (count: number): string => compact.format(count);

export function winnerOf({ verdict }: Value, mover: Color): Color | undefined {
  return verdict === 'win' ? mover : verdict === 'loss' ? opposite(mover) : undefined;
}

// A plus marks a count that the game may exceed, as the tables know no sure end.
export function lengthText({ wins_in, at_least }: Value): string {
  return wins_in ? ` in ${wins_in}${at_least ? '+' : ''}` : '';
}

export function verdictText(value: Value, mover: Color): string {
  const winner = winnerOf(value, mover);
  if (winner) return `${titleOf(winner)} wins${lengthText(value)}`;
  return value.verdict === 'draw' ? 'Drawn with best play' : 'Unknown';
}

export const isSpoiledByClock = ({ verdict, table }: Value): boolean =>
  verdict === 'draw' && !!table?.wdl;

// What a verdict rests on.
export function groundsText(value: Knowledge): string {
  const { verdict, table, proof_nodes, at_least, moves } = value;
  if (isSpoiledByClock(value)) return 'By the endgame tables: the fifty-move rule spoils the win.';
  if (table && at_least && value.wins_in)
    return 'By the endgame tables. A + means that the fifty-move rule may call for a longer way.';
  if (table) return 'By the endgame tables.';
  if (verdict === 'unknown') return 'No proof that the site holds settles this position.';
  if (!proof_nodes && moves[0]?.needs_tables && !moves[0].proof_nodes)
    return 'By the endgame tables, after the capture.';
  const proof = proof_nodes ? `Proved in ${proof_nodes.toLocaleString()} positions.` : 'Proved.';
  return at_least ? `${proof} A + means that play may go on in the endgame tables.` : proof;
}
