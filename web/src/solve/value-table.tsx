// Every legal move, with its proof, its table value, or its standing in a search.
import type { JSX } from 'preact';
import type { Knowledge, Move, Standing, ValuedMove, Verdict } from '../api/types';
import { MoveTable } from '../common/move-table';
import type { MoveHandlers } from '../common/move-table';
import { VERBS, isSpoiledByClock, lengthText, roughCount } from './wording';

interface Row extends Move {
  verdict: Verdict;
  text: string;
  figure?: string;
  share?: number; // of the bar behind the figure
}

interface Listing {
  heading: string;
  legend: string;
  rows: Row[];
}

function rowOf(move: ValuedMove): Row {
  return { ...move, text: VERBS[move.verdict] + lengthText(move) };
}

function proofListing({ moves }: Knowledge): Listing {
  const largest = Math.max(...moves.map((move) => move.proof_nodes ?? 1));
  // Sizes differ by orders of magnitude.
  const sized = (size: number | null): Partial<Row> =>
    size ? { figure: size.toLocaleString(), share: Math.log1p(size) / Math.log1p(largest) } : {};
  const isUnknown = (move: ValuedMove): number => Number(move.verdict === 'unknown');
  return {
    heading: 'Proof size',
    legend: 'An unknown move lies outside the proofs. It may still win.',
    rows: [...moves]
      .sort((a, b) => isUnknown(a) - isUnknown(b))
      .map((move) => ({ ...rowOf(move), ...sized(move.proof_nodes) })),
  };
}

function tableListing({ moves }: Knowledge): Listing {
  return {
    heading: 'DTZ',
    legend: 'DTZ counts the half-moves to the next capture or pawn move, or to the end.',
    rows: moves.map((move) => ({
      ...rowOf(move),
      ...(isSpoiledByClock(move) && { text: 'draws by fifty moves' }),
      figure: move.table?.dtz ? String(Math.abs(move.table.dtz)) : '',
    })),
  };
}

function standingRow(move: ValuedMove, { verdict, to_win, to_lose }: Standing): Row {
  if (move.verdict !== 'unknown') return rowOf(move);
  if (verdict !== 'unknown') return { ...move, verdict, text: VERBS[verdict] };
  const work = (number: number | null): string => (number === null ? '–' : roughCount(number));
  const weight = (number: number | null): number => Math.log1p(number ?? Number.MAX_SAFE_INTEGER);
  return {
    ...move,
    text: 'open',
    figure: `${work(to_win)} / ${work(to_lose)}`,
    share: weight(to_lose) / (weight(to_win) + weight(to_lose)),
  };
}

function searchListing({ moves }: Knowledge, standings: Standing[]): Listing {
  return {
    heading: 'To win / lose',
    legend: 'The work that seems to remain to prove each. A longer bar leans towards a win.',
    rows: standings.flatMap((standing) =>
      moves.filter(({ uci }) => uci === standing.move).map((move) => standingRow(move, standing)),
    ),
  };
}

interface Props extends MoveHandlers {
  knowledge: Knowledge;
  standings?: Standing[];
}

export function ValueTable({ knowledge, standings, ...handlers }: Props): JSX.Element {
  const { heading, legend, rows } = standings
    ? searchListing(knowledge, standings)
    : (knowledge.table ? tableListing : proofListing)(knowledge);
  const needsLegend = knowledge.table || rows.some(({ verdict }) => verdict === 'unknown');
  const cells = ({ verdict, text, share = 0, figure }: Row): JSX.Element => (
    <>
      <td class={verdict}>{text}</td>
      <td class="figure" style={{ '--share': `${Math.round(100 * share)}%` }}>
        {figure}
      </td>
    </>
  );
  return (
    <>
      <MoveTable headings={['Value', heading]} rows={rows} cells={cells} {...handlers} />
      {needsLegend && <small>{legend}</small>}
    </>
  );
}
