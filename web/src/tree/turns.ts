// Paths and turns in a tree of moves. A turn is one move, or a whole series.
import { variantNamed } from '../api/session';
import type { Color } from '../api/types';
import { fenFields } from '../common/notation';
import { numberOf } from './rows';
import type { Node, Tree } from './tree';

export const moverOf = (node: Node): Color => fenFields(node.fen).side;

// The moves that lead to the node: from the root, or from one of its ancestors.
export function nodesTo(node: Node, from?: Node): Node[] {
  const path = [];
  for (let step = node; step.parent && step !== from; step = step.parent) path.push(step);
  return path.reverse();
}

// The whole main line is asked after each keystroke of a comment, and a node's FEN never changes.
const beginnings = new WeakMap<Node, boolean>();

export function beginsTurn(node: Node): boolean {
  const begins = beginnings.get(node) ?? (!node.parent || fenFields(node.fen).played === 0);
  beginnings.set(node, begins);
  return begins;
}

// The moves of a node's turn, up to the node.
export function turnTo(last: Node): Node[] {
  let start = last.parent;
  while (start && !beginsTurn(start)) start = start.parent;
  return nodesTo(last, start);
}

// The node at the end of each whole turn that the tree has from here, the main one first.
export function turnEnds(node: Node, mover = moverOf(node)): Node[] {
  return node.children.flatMap((child) =>
    moverOf(child) === mover ? turnEnds(child, mover) : [child],
  );
}

export function numberedText({ variant }: Pick<Tree, 'variant'>, nodes: Node[]): string {
  const { series } = variantNamed(variant);
  const words = nodes.map((node, index) => {
    const number = numberOf(node, series);
    return index === 0 || number.endsWith('.') ? `${number}\u00a0${node.san}` : node.san;
  });
  return words.join(' ');
}
