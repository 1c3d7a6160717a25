// Lays a tree out as the rows of a move list. A row is plain data, so that of a long list only the
// rows that have changed are drawn again.
import { fenFields } from '../common/notation';
import type { FenFields } from '../common/notation';
import { commandOf, textOf } from './comment';
import { glyphOf, markOf } from './glyphs';
import type { Node } from './tree';

// A longer variation goes on in a new row.
const MAX_ROW_MOVES = 100;

export interface Entry {
  node: Node;
  number: string; // to write before the move, or empty
  label: string;
  mark?: number;
  score?: string;
  preface: string;
  comment: string;
}

// A turn of the main line (in Losing Chess, a move of each side), or a stretch of a variation.
export interface Row {
  depth: number; // 0 on the main line
  opensLine: boolean;
  entries: Entry[];
}

// Reading each FEN again at every keystroke of a comment would be most of the work.
const knownFields = new WeakMap<Node, FenFields>();

function fieldsBefore(node: Node): FenFields {
  if (!knownFields.has(node)) knownFields.set(node, fenFields(node.parent?.fen ?? ''));
  return knownFields.get(node) as FenFields;
}

function opensTurn(node: Node, isSeries: boolean): boolean {
  const { side, played } = fieldsBefore(node);
  return isSeries ? played === 0 : side === 'white';
}

// Such as "3." before a turn, and "3…" within one.
export const numberOf = (node: Node, isSeries: boolean): string =>
  fieldsBefore(node).number + (opensTurn(node, isSeries) ? '.' : '…');

function scoreOf(comment?: string): string | undefined {
  const [, mate, figure] = /^(#?)([+-]?\d+(?:\.\d+)?)/.exec(commandOf(comment, 'eval') ?? '') ?? [];
  if (!figure) return undefined;
  const pawns = Math.round(10 * Number(figure)) / 10;
  return mate ? `#${figure}` : `${pawns > 0 ? '+' : ''}${pawns.toFixed(1)}`;
}

function entryOf(node: Node, number: string): Entry {
  const { san = '', nags = [], preface, comment } = node;
  const mark = markOf(nags);
  const others = nags.filter((nag) => nag !== mark).map((nag) => glyphOf(nag).sign);
  return {
    node,
    number,
    label: [san + (mark ? glyphOf(mark).sign : ''), ...others].join(' '),
    mark,
    score: scoreOf(comment),
    preface: textOf(preface),
    comment: textOf(comment),
  };
}

interface Branch {
  first: Node;
  depth: number;
  opensLine: boolean;
}

const hasAlternatives = ({ node }: Entry): boolean =>
  node.parent?.children[0] === node && node.parent.children.length > 1;

// Variations wait for the end of a series. On the main line, comments stand between the rows.
function continuesRow({ depth, entries }: Row, next: Node, isSeries: boolean): boolean {
  const isNewTurn = opensTurn(next, isSeries);
  if ((isNewTurn || !isSeries) && entries.some(hasAlternatives)) return false;
  if (depth > 0) return entries.length < MAX_ROW_MOVES;
  return !isNewTurn && !entries.at(-1)?.comment && !textOf(next.preface);
}

// A variation that leaves a series midway says where.
function firstNumber({ first, opensLine }: Branch, isSeries: boolean): string {
  const { played } = fieldsBefore(first);
  return numberOf(first, isSeries) + (opensLine && played > 0 ? ` move ${played + 1}:` : '');
}

function rowFrom(branch: Branch, isSeries: boolean): Row {
  const { first, depth, opensLine } = branch;
  const row = { depth, opensLine, entries: [entryOf(first, firstNumber(branch, isSeries))] };
  let next = first.children[0];
  for (; next && continuesRow(row, next, isSeries); next = next.children[0]) {
    row.entries.push(entryOf(next, opensTurn(next, isSeries) ? numberOf(next, isSeries) : ''));
  }
  return row;
}

// It keeps its own stack, as variations may be nested thousands deep.
export function rowsOf(root: Node, isSeries: boolean): Row[] {
  const rows: Row[] = [];
  const waiting = root.children.slice(0, 1).map((first) => ({ first, depth: 0, opensLine: false }));
  for (let branch; (branch = waiting.pop());) {
    const row = rowFrom(branch, isSeries);
    const { depth } = row;
    const { node } = row.entries.at(-1) as Entry;
    rows.push(row);
    if (node.children[0]) waiting.push({ first: node.children[0], depth, opensLine: false });
    const forks = row.entries.filter(hasAlternatives).map((entry) => entry.node.parent as Node);
    for (const first of forks.flatMap(({ children }) => children.slice(1)).reverse())
      waiting.push({ first, depth: depth + 1, opensLine: true });
  }
  return rows;
}

const FIELDS = ['node', 'number', 'label', 'score', 'preface', 'comment'] as const;

export const areAlike = (a: Row, b: Row): boolean =>
  a === b ||
  (a.depth === b.depth &&
    a.opensLine === b.opensLine &&
    a.entries.length === b.entries.length &&
    a.entries.every((entry, at) => FIELDS.every((key) => entry[key] === b.entries[at]?.[key])));
