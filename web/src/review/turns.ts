// What a tree says of its turns. All that the board shows of a review is read from here, so it is the
// same for a review that has just ended and for one that came in a file.
import { variantNamed } from '../api/session';
import type { Move, Verdict } from '../api/types';
import { fenFields } from '../common/notation';
import { sanOf, titleOf } from '../common/wording';
import { commandOf } from '../tree/comment';
import { glyphOf } from '../tree/glyphs';
import type { Glyph } from '../tree/glyphs';
import { lineFrom, lineTo, moveOf } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';
import { beginsTurn, turnTo } from '../tree/turns';
import { verdictNamed } from './address';
import type { Exercise } from './address';
import { REMARKS, fieldsOf, firstTurnOf, follow, listed } from './annotation';

const NAGS = new Map([
  ['blunder', 4],
  ['mistake', 2],
  ['inaccuracy', 6],
]);

export interface Turn {
  start: Node;
  last: Node;
  played: Move[];
  share?: number; // the points that White may expect after it, if it has been reviewed
  isSeries: boolean;
  glyph?: Glyph; // of the review's mark, or else of a ?!, ? or ?? from elsewhere
  isMarkedByReview: boolean;
  before: Verdict; // this and the next are what is proved for the mover
  after: Verdict;
  better: Move[];
  mate: string[]; // that the series allows
}

// The move that wins a game has no evaluation, but a verdict.
function shareAfter(tree: Tree, start: Node, last: Node): number | undefined {
  const [, mate, number] =
    /^(#?)([-+]?\d*\.?\d+)/.exec(commandOf(last.comment, 'eval') ?? '') ?? [];
  if (number && mate) return number.startsWith('-') ? 0 : 1;
  const scale = variantNamed(tree.variant).centipawns_per_logit;
  if (number) return 1 / (1 + Math.exp((-100 * Number(number)) / scale));
  const after = verdictNamed(fieldsOf(last)?.after);
  const own = { win: 1, draw: 0.5, loss: 0, unknown: undefined }[after];
  return own === undefined || fenFields(start.fen).side === 'white' ? own : 1 - own;
}

function turnEndingAt(tree: Tree, last: Node): Turn {
  const moves = turnTo(last);
  const start = moves[0]?.parent as Node;
  const fields = fieldsOf(last) ?? {};
  const own = NAGS.get(fields.mark ?? '');
  const nag =
    own ?? [...NAGS.values()].find((bad) => moves.some(({ nags }) => nags?.includes(bad)));
  const line = listed(fields.better);
  const better = firstTurnOf(follow(start, line));
  const isWhole = better.length === line.length || better.some(beginsTurn);
  return {
    ...{ start, last, played: moves.map(moveOf), share: shareAfter(tree, start, last) },
    isSeries: variantNamed(tree.variant).series,
    glyph: nag ? glyphOf(nag) : undefined,
    isMarkedByReview: !!own,
    before: verdictNamed(fields.before),
    after: verdictNamed(fields.after),
    better: isWhole ? better.map(moveOf) : [],
    mate: listed(fields.mate),
  };
}

const endsTurn = (node: Node): boolean => beginsTurn(node) || !node.children[0];

// The turn that a move is part of.
export function turnAt(tree: Tree, node: Node): Turn | undefined {
  let last = node;
  while (!endsTurn(last)) last = last.children[0] as Node;
  return node.parent && turnEndingAt(tree, last);
}

export const mainTurns = (tree: Tree): Turn[] =>
  lineFrom(tree.root)
    .filter((node) => node.parent && endsTurn(node))
    .map((last) => turnEndingAt(tree, last));

export const isReviewed = ({ share }: Turn): boolean => share !== undefined;

export const hasReview = (tree: Tree): boolean => mainTurns(tree).some(isReviewed);

export const isTurningPoint = ({ glyph, mate }: Turn): boolean => !!glyph || mate.length > 0;

export const throwsWin = ({ before, after }: Turn): boolean =>
  before === 'win' && (after === 'loss' || after === 'draw');

export function turnName({ start, played, isSeries }: Turn): string {
  const { side, number } = fenFields(start.fen);
  return isSeries
    ? `${titleOf(side)}'s series ${number}`
    : `${number}${side === 'white' ? '.' : '…'} ${sanOf(played)}`;
}

// The engine may have chosen the same turn, and seen its fault only afterwards.
export function faultText(turn: Turn): string {
  if (throwsWin(turn))
    return `throws away a proved win, and ${turn.after === 'draw' ? 'draws' : 'loses'}`;
  const better = sanOf(turn.better);
  if (better && turn.last.comment?.includes(REMARKS.missesWin)) {
    if (!turn.isSeries) return `misses a forced win by ${better}`;
    return turn.mate.length > 0 ? 'misses mate, and allows one' : 'misses mate';
  }
  if (turn.mate.length > 0) return 'allows mate';
  if (!turn.isMarkedByReview) return 'is marked in the notes';
  const faults = [turn.after === 'loss' && 'is proved to lose', better && `better was ${better}`];
  return faults.filter(Boolean).join('; ') || 'gives ground';
}

export function exerciseOf(tree: Tree, { start, played, better, before }: Turn): Exercise {
  const line = { ...lineTo(tree, start), fen: tree.root.fen };
  return { line, fen: start.fen, played, better, before };
}
