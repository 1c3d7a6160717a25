// The place in a tree that the board shows, and the ways to move it.
import { useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Position } from '../api/types';
import { useAnswer, useAttempt, usePatientCalls } from '../common/hooks';
import { playMoveSound } from '../common/sound';
import { announce } from '../common/widgets';
import { spokenMove } from '../common/wording';
import { childFor, endOf, lineTo, nodeAt, pathTo } from './tree';
import type { Node, Tree } from './tree';

export interface Cursor {
  node: Node;
  position?: Position;
  failure?: string;
  isWaiting: boolean; // whether a patient cursor has a move on its way
  go: (target: Node) => void;
  play: (text: string) => Promise<boolean>;
}

interface CursorOptions {
  start?: () => Node; // in each new tree; by default the end of its main line
  onPlayed?: (node: Node) => void; // which may be new to the tree
  isPatient?: boolean; // a move then waits out a break in the connection, and `go` drops it
}

export function useCursor(tree: Tree, options: CursorOptions = {}): Cursor {
  const { start, onPlayed, isPatient } = options;
  const { begin, abandon, isWaiting } = usePatientCalls();
  // A ref, since the moves of a typed series follow one another faster than the page is drawn.
  const current = useRef<Node>();
  const shown = useRef(tree);
  if (shown.current !== tree) [shown.current, current.current] = [tree, undefined];
  // Its node may have been deleted since.
  const here = (): Node =>
    nodeAt(tree.root, pathTo(current.current ?? start?.() ?? endOf(tree.root)));
  const node = (current.current = here());
  const [, redraw] = useState({});
  const [failure, attempt, clearFailure] = useAttempt();
  const described = useAnswer(
    () => (node.position || !node.fen ? undefined : call('position', lineTo(tree, node))),
    [node],
  );
  node.position ??= described.value;

  const go = (target: Node): void => {
    abandon();
    if (target.san && target.parent === current.current) playMoveSound(target.san);
    current.current = target;
    announce(target.san ? spokenMove(target.san) : 'Start');
    clearFailure();
    redraw({});
  };
  const play = (text: string): Promise<boolean> =>
    attempt(async () => {
      const line = lineTo(tree, here());
      const ask = isPatient ? begin() : call;
      const position = await ask('position', { ...line, moves: [...line.moves, text] });
      const from = nodeAt(tree.root, line.moves);
      if (shown.current !== tree || pathTo(from).length < line.moves.length) return;
      const node = childFor(from, position);
      go(node);
      onPlayed?.(node);
    });
  return {
    node,
    position: node.position,
    failure: failure || described.error,
    isWaiting,
    go,
    play,
  };
}
