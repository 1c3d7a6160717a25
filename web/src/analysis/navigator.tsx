// The moves of a tree, with the controls that step through and change them.
import type { ComponentChildren, JSX } from 'preact';
import { MoveInput } from '../board/move-input';
import { useShortcuts } from '../common/hooks';
import { isOnMainLine, makeMainLine, remove } from '../tree/tree';
import type { Node } from '../tree/tree';
import { TreeStepper } from '../tree/tree-stepper';
import { TreeView } from '../tree/tree-view';
import type { Cursor } from '../tree/use-cursor';

// The next branch, up or down, of the nearest fork.
function sibling(node: Node, step: number): Node {
  let branch = node;
  while (branch.parent && branch.parent.children.length < 2) branch = branch.parent;
  return branch.parent?.children[branch.parent.children.indexOf(branch) + step] ?? node;
}

interface Props {
  root: Node;
  cursor: Cursor;
  isSeries: boolean;
  onFlip: () => void;
  children: ComponentChildren; // further buttons
}

export function Navigator({ root, cursor, isSeries, onFlip, children }: Props): JSX.Element {
  const { node, go, play } = cursor;
  const { parent } = node;
  const change = (edit: (node: Node) => void, then: Node) => () => {
    edit(node);
    go(then);
  };
  useShortcuts({ ArrowUp: () => go(sibling(node, -1)), ArrowDown: () => go(sibling(node, 1)) });
  return (
    <>
      <TreeView root={root} current={node} isSeries={isSeries} onChoose={go} />
      <TreeStepper root={root} cursor={cursor} onFlip={onFlip} />
      <MoveInput onMove={play} />
      <div class="actions">
        {children}
        <button
          title="Make this the main line"
          disabled={isOnMainLine(node)}
          onClick={change(makeMainLine, node)}
        >
          Main line
        </button>
        <button
          title="Delete this move and all after it"
          disabled={!parent}
          onClick={change(remove, parent ?? node)}
        >
          Delete
        </button>
      </div>
    </>
  );
}
