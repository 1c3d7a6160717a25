// A review as it is written into a tree: a NAG, a remark, [%eval] and [%review] on a turn's last
// move, and the better line as a variation. src/study/annotation.c writes the same into a game.
import { commandOf, textOf, withCommand, withText } from '../tree/comment';
import { MAX_NAGS, markOf } from '../tree/glyphs';
import { isOnMainLine, lineFrom, remove } from '../tree/tree';
import type { Node } from '../tree/tree';
import { beginsTurn, turnTo } from '../tree/turns';

const VERSION = '1';

export const REMARKS = {
  throwsToLoss: 'Throws away a proved win, and loses.',
  throwsToDraw: 'Throws away a proved win, and draws.',
  unsettled: 'The position was a proved win; this move is not settled.',
  missesWin: 'Misses a forced win.',
  allowsMate: 'Allows mate.',
};

// Those of a [%review] command, which docs/formats.md describes.
type Field = 'mark' | 'before' | 'after' | 'nag' | 'better' | 'added' | 'mate';
export type Fields = Partial<Record<Field, string>>;

export function fieldsOf({ comment }: Node): Fields | undefined {
  const [version, ...words] = commandOf(comment, 'review')?.split(/\s+/) ?? [];
  return version === VERSION ? Object.fromEntries(words.map((word) => word.split('='))) : undefined;
}

function commandFor(fields: Fields): string {
  const given = Object.entries(fields).filter(([, value]) => value);
  return [VERSION, ...given.map((field) => field.join('='))].join(' ');
}

export const listed = (moves?: string): string[] => (moves ? moves.split(',') : []);

// The nodes of a line from `start`, as far as the tree has it.
export function follow(start: Node, moves: (string | undefined)[]): Node[] {
  const nodes: Node[] = [];
  for (const move of moves) {
    const next = (nodes.at(-1) ?? start).children.find(({ uci }) => uci === move);
    if (!next) break;
    nodes.push(next);
  }
  return nodes;
}

export const firstTurnOf = (line: Node[]): Node[] =>
  line.slice(0, line.findIndex(beginsTurn) + 1 || undefined);

// A move that is continued, annotated or promoted has become the user's.
function isBareLeaf(node: Node): boolean {
  const { children, nags, comment, preface, clock } = node;
  return !children[0] && !nags?.[0] && !comment && !preface && !clock && !isOnMainLine(node);
}

// Removes what a review added in place of the moves from `start` to `node`.
export function removeBetterLine(start: Node, node: Node): void {
  const fields = fieldsOf(node) ?? {};
  const line = listed(fields.better);
  const added = follow(start, line).slice(Math.max(line.length - (Number(fields.added) || 0), 0));
  for (const move of added.reverse()) if (isBareLeaf(move)) remove(move);
}

// Takes back what an earlier review wrote for the moves from `start` to `node`.
function removeVerdict(start: Node, node: Node): void {
  const fields = fieldsOf(node);
  if (!fields) return;
  node.nags = node.nags?.filter((nag) => String(nag) !== fields.nag);
  removeBetterLine(start, node);
  const without = (text: string, remark: string): string =>
    text.replace(` ${remark}`, '').replace(remark, '');
  const text = Object.values(REMARKS).reduce(without, textOf(node.comment)).trim();
  node.comment = withCommand(withCommand(withText(node.comment, text), 'review'), 'eval');
}

function addMark(node: Node, nag?: string): Fields {
  const { nags = [] } = node;
  if (!nag || markOf(nags) || nags.length >= MAX_NAGS) return { nag: undefined };
  node.nags = [...nags, Number(nag)];
  return { nag };
}

// A series branches off where it first differs, and never prolongs the main line.
function addBetterLine(start: Node, line: Node[]): Fields {
  const names = line.map(({ uci }) => uci);
  const known = follow(start, names);
  const turn = firstTurnOf(line).length;
  let parent = known.at(-1) ?? start;
  if (known.length >= turn || (!parent.children[0] && isOnMainLine(parent)))
    return { better: names.slice(0, turn).join(), added: undefined };
  for (const { uci, san, fen } of line.slice(known.length)) {
    const child = { uci, san, fen, parent, children: [] };
    parent.children.push(child);
    parent = child;
  }
  return { better: names.join(), added: String(line.length - known.length) };
}

function graftTurn(last: Node, reviewed: Node): void {
  const moves = turnTo(last);
  const start = moves[0]?.parent as Node;
  // A series that was unfinished when it was judged has its verdict on an earlier move.
  for (const move of moves) removeVerdict(start, move);
  const text = textOf(last.comment);
  const remarks = Object.values(REMARKS).filter(
    (remark) => reviewed.comment?.includes(remark) && !text.includes(remark),
  );
  if (remarks[0]) last.comment = withText(last.comment, [text, ...remarks].join(' ').trim());
  const fields = fieldsOf(reviewed);
  if (fields) {
    const better = follow(turnTo(reviewed)[0]?.parent as Node, listed(fields.better));
    const written = { ...fields, ...addMark(last, fields.nag), ...addBetterLine(start, better) };
    last.comment = withCommand(last.comment, 'review', commandFor(written));
  }
  last.comment = withCommand(last.comment, 'eval', commandOf(reviewed.comment, 'eval'));
}

// Copies the review of a bare line to the same moves of a tree, wherever they now stand in it. Moves
// that have been deleted stay so.
export function graftReview(root: Node, reviewed: Node): void {
  if (root.fen !== reviewed.fen) return;
  const line = lineFrom(reviewed).slice(1);
  const names = line.map(({ uci }) => uci);
  follow(root, names).forEach((node, index) => {
    const source = line[index];
    if (source?.comment) graftTurn(node, source);
  });
}
