// A tree of variations. A node's first child continues its line.
import type { Line, Move, Notes, PgnTree, Position } from '../api/types';

export interface Node extends Notes {
  fen: string;
  uci?: string;
  san?: string;
  parent?: Node;
  children: Node[];
  position?: Position; // once the server has described it
}

export interface Tree extends Omit<PgnTree, 'nodes'> {
  root: Node;
  recorded: string; // the main line to which the result and the tags belong
}

// These tell of a game's end, so they are untrue of any other line.
const ENDING_TAGS = /^(Result|Termination|PlyCount|End(Date|Time)|CurrentPosition|\w+RatingDiff)$/i;

interface Moves {
  uci?: string;
  children: readonly Moves[];
}

export function mainLineOf(root: Moves): string {
  const moves = [];
  for (let step = root.children[0]; step; step = step.children[0]) moves.push(step.uci);
  return moves.join(' ');
}

export function treeFromPgn({ nodes, variant, ten_series, result, tags, recorded }: PgnTree): Tree {
  const built: Node[] = [];
  for (const { parent: index, fen = '', ...rest } of nodes) {
    const parent = index === undefined ? undefined : built[index];
    const node = { ...rest, fen, parent, children: [] };
    parent?.children.push(node);
    built.push(node);
  }
  const root = built[0] as Node;
  return { variant, ten_series, result, tags, root, recorded: recorded ?? mainLineOf(root) };
}

// A tree's own result and tags, or what is left of them once its main line has changed.
export function headerFor(
  { result, tags, recorded }: Pick<Tree, 'result' | 'tags' | 'recorded'>,
  root: Moves,
): Pick<Tree, 'result' | 'tags'> {
  if (mainLineOf(root) === recorded) return { result, tags };
  const lasting = Object.entries(tags).filter(([name]) => !ENDING_TAGS.test(name));
  return { result: '*', tags: Object.fromEntries(lasting) };
}

export const moveOf = ({ uci = '', san = '' }: Node): Move => ({ uci, san });

export function pathTo(node: Node): string[] {
  const moves = [];
  for (let step: Node | undefined = node; step?.uci; step = step.parent) moves.push(step.uci);
  return moves.reverse();
}

// Where these moves lead, as far as the tree has them.
export function nodeAt(root: Node, moves: string[]): Node {
  let node = root;
  for (const uci of moves) {
    const next = node.children.find((child) => child.uci === uci);
    if (!next) break;
    node = next;
  }
  return node;
}

export function lineTo(tree: Tree, node: Node): Line & { moves: string[] } {
  return {
    variant: tree.variant,
    ten_series: tree.ten_series,
    fen: tree.root.fen,
    moves: pathTo(node),
  };
}

// The node and all that continue its line.
export function lineFrom(node: Node): Node[] {
  const line = [];
  for (let step: Node | undefined = node; step; step = step.children[0]) line.push(step);
  return line;
}

export const endOf = (node: Node): Node => lineFrom(node).at(-1) as Node;

export function childFor(parent: Node, position: Position): Node {
  const known = parent.children.find((child) => child.uci === position.last?.uci);
  if (known) return Object.assign(known, { position });
  const child = { ...position.last, fen: position.fen, parent, children: [], position };
  parent.children.push(child);
  return child;
}

export function isOnMainLine(node: Node): boolean {
  for (let step = node; step.parent; step = step.parent) {
    if (step.parent.children[0] !== step) return false;
  }
  return true;
}

export function makeMainLine(node: Node): void {
  for (let step = node; step.parent; step = step.parent) {
    step.parent.children = [step, ...step.parent.children.filter((child) => child !== step)];
  }
}

export function remove(node: Node): void {
  if (node.parent) node.parent.children = node.parent.children.filter((child) => child !== node);
}
