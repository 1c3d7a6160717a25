// The calls of a drill, which outlast a break in the connection, so that no answer is lost to one.
import { Refusal, call, link } from '../api/connection';
import type { Calls, Knowledge, Position, Verdict } from '../api/types';
import { needsSearch } from '../solve/use-solver';
import { childFor, lineFrom, lineTo, treeFromPgn } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';

const TOO_MANY_REQUESTS = 429;
const RATE_PAUSE_MS = 500;
export const BRIEF_SEARCH_MS = 3000;

export const pause = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));

function reconnection(): Promise<void> {
  return new Promise((resolve) => {
    const stop = link.subscribe(({ isOpen }) => {
      if (!isOpen) return;
      stop();
      resolve();
    });
  });
}

export async function ask<Name extends keyof Calls>(
  name: Name,
  args: Calls[Name][0],
): Promise<Calls[Name][1]> {
  for (;;) {
    if (!link.value.isOpen) await reconnection();
    try {
      return await call(name, args);
    } catch (error) {
      if (error instanceof Refusal && error.status === TOO_MANY_REQUESTS)
        await pause(RATE_PAUSE_MS);
      else if (link.value.isOpen) throw error;
    }
  }
}

export async function positionOf(tree: Tree, node: Node): Promise<Position> {
  return (node.position ??= await ask('position', lineTo(tree, node)));
}

// The move is typed or in coordinates. One that the tree has needs no connection.
export async function nodeAfter(tree: Tree, node: Node, move: string): Promise<Node> {
  const known = node.children.find(({ uci, san }) => move === uci || move === san);
  if (known) return known;
  const line = lineTo(tree, node);
  return childFor(node, await ask('position', { ...line, moves: [...line.moves, move] }));
}

// The same for a line of moves, with one call for them all.
export async function nodeAfterLine(tree: Tree, from: Node, moves: string): Promise<Node> {
  if (!moves.trim()) return from;
  const pgn = `[FEN "${from.fen}"] ${moves}`;
  const { root } = treeFromPgn(await ask('read_pgn', { variant: tree.variant, pgn }));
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
  ask('look_up', lineTo(tree, node));

const FOR_THE_OPPONENT = { win: 'loss', loss: 'win', draw: 'draw', unknown: 'unknown' } as const;

// For the side that made the node's move. A solver that is busy or stopped leaves it unknown.
export async function verdictOfMove(tree: Tree, node: Node): Promise<Verdict> {
  const knowledge = await lookUp(tree, node);
  if (!needsSearch(knowledge)) return FOR_THE_OPPONENT[knowledge.verdict];
  return ask('solve', { ...lineTo(tree, node), ms: BRIEF_SEARCH_MS }).then(
    ({ verdict }) => FOR_THE_OPPONENT[verdict],
    () => 'unknown',
  );
}
