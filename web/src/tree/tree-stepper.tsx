import type { JSX } from 'preact';
import { Stepper } from '../common/widgets';
import { endOf } from './tree';
import type { Node } from './tree';
import type { Cursor } from './use-cursor';

interface Props {
  root: Node;
  cursor: Cursor;
  onward?: string; // the move to play where the line ends
  onFlip: () => void;
}

export function TreeStepper({ root, cursor, onward, onFlip }: Props): JSX.Element {
  const { node, go, play } = cursor;
  const [parent, next] = [node.parent, node.children[0]];
  return (
    <Stepper
      flip={onFlip}
      first={parent && (() => go(root))}
      back={parent && (() => go(parent))}
      next={next ? () => go(next) : onward ? () => void play(onward) : undefined}
      last={next && (() => go(endOf(node)))}
    />
  );
}
