// The calls of a drill, which outlast a break in the connection, so that no answer is lost to one.
import { callPatiently } from '../api/connection';
import type { Knowledge, Position, Verdict } from '../api/types';
import { needsSearch } from '../solve/use-solver';
import { treeOfLine } from '../tree/load';
import { childFor, lineFrom, lineTo } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';

export const BRIEF_SEARCH_MS = 3000;

export async function positionOf(tree: Tree, node: Node): Promise<Position> {
  return (node.position ??= await callPatiently('position', lineTo(tree, node)));
}

// The move is typed or in coordinates. One that the tree has needs no connection.
export async function nodeAfter(tree: Tree, node: Node, move: string): Promise<Node> {
  const known = node.children.find(({ uci, san }) => move === uci || move === san);
  if (known) return known;
  const line = lineTo(tree, node);
  return childFor(node, await callPatiently('position', { ...line, moves: [...line.moves, move] }));
}

// The same for a line of moves, with one call for them all.
export async function nodeAfterLine(tree: Tree, from: Node, moves: string): Promise<Node> {
  if (!moves.trim()) return from;
  const line = { variant: tree.variant, fen: from.fen, moves: [moves] };
  const { root } = await treeOfLine(line, callPatiently);
  let node = from;
  for (const { uci, san, fen } of lineFrom(root).slice(1)) {
    const known = node.children.find((child) => child.uci === uci);
    const child = known ?? { uci, san, fen, parent: node, children: [] };
    if (!known) node.children.push(child);
    node = child;
  }
  return node;
}

export const lookUp = (tree: Tree, node: Node): Promise<Knowledge> =>
  callPatiently('look_up', lineTo(tree, node));

const FOR_THE_OPPONENT = { win: 'loss', loss: 'win', draw: 'draw', unknown: 'unknown' } as const;

// For the side that made the node's move. A solver that is busy or stopped leaves it unknown.
export async function verdictOfMove(tree: Tree, node: Node): Promise<Verdict> {
  const knowledge = await lookUp(tree, node);
  if (!needsSearch(knowledge)) return FOR_THE_OPPONENT[knowledge.verdict];
  return callPatiently('solve', { ...lineTo(tree, node), ms: BRIEF_SEARCH_MS }).then(
    ({ verdict }) => FOR_THE_OPPONENT[verdict],
    () => 'unknown',
  );
}
