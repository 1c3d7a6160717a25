// The place in a tree that the board shows, and the ways to move it.
import { useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Position } from '../api/types';
import { useAnswer, useAttempt } from '../common/hooks';
import { playMoveSound } from '../common/sound';
import { announce } from '../common/widgets';
import { spokenMove } from '../common/wording';
import { childFor, endOf, lineTo } from './tree';
import type { Node, Tree } from './tree';

export interface Cursor {
  node: Node;
  position?: Position;
  failure?: string;
  go: (target: Node) => void;
  play: (text: string) => Promise<boolean>;
}

export function useCursor(tree: Tree): Cursor {
  // A ref, since the moves of a typed series follow one another faster than the page is drawn.
  const current = useRef<Node>();
  const shown = useRef(tree);
  if (shown.current !== tree) [shown.current, current.current] = [tree, undefined];
  const node = (current.current ??= endOf(tree.root));
  const [, redraw] = useState({});
  const [failure, attempt, clearFailure] = useAttempt();
  const described = useAnswer(
    () => (node.position ? undefined : call('position', lineTo(tree, node))),
    [node],
  );
  node.position ??= described.value;

  const go = (target: Node): void => {
    if (target.san && target.parent === current.current) playMoveSound(target.san);
    current.current = target;
    announce(target.san ? spokenMove(target.san) : 'Start');
    clearFailure();
    redraw({});
  };
  const play = (text: string): Promise<boolean> =>
    attempt(async () => {
      const from = current.current ?? node;
      const line = lineTo(tree, from);
      go(childFor(from, await call('position', { ...line, moves: [...line.moves, text] })));
    });
  return { node, position: node.position, failure: failure || described.error, go, play };
}
