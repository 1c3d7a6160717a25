// Paths and turns in a tree of moves. A turn is one move, or a whole series.
import { variantNamed } from '../api/session';
import type { Color } from '../api/types';
import { fenFields } from '../common/notation';
import { numberOf } from '../tree/rows';
import type { Node, Tree } from '../tree/tree';

export const moverOf = (node: Node): Color => fenFields(node.fen).side;

// The moves that lead to the node: from the root, or from one of its ancestors.
export function pathTo(node: Node, from?: Node): Node[] {
  const path = [];
  for (let step = node; step.parent && step !== from; step = step.parent) path.push(step);
  return path.reverse();
}

// The moves of the turn that ends at the node.
export function turnBefore(node: Node): Node[] {
  let start = node.parent ?? node;
  while (start.parent && moverOf(start.parent) === moverOf(start)) start = start.parent;
  return pathTo(node, start);
}

// The node at the end of each whole turn that the tree has from here, the main one first.
export function turnEnds(node: Node, mover = moverOf(node)): Node[] {
  return node.children.flatMap((child) =>
    moverOf(child) === mover ? turnEnds(child, mover) : [child],
  );
}

export const sansOf = (nodes: Node[]): string => nodes.map(({ san }) => san).join(' ');

export function numberedText({ variant }: Pick<Tree, 'variant'>, nodes: Node[]): string {
  const { series } = variantNamed(variant);
  const words = nodes.map((node, index) => {
    const number = numberOf(node, series);
    return index === 0 || number.endsWith('.') ? `${number}\u00a0${node.san}` : node.san;
  });
  return words.join(' ');
}
