// The buttons that reorder and delete moves, and undo and redo any edit.
import type { JSX } from 'preact';
import { useShortcuts } from '../common/hooks';
import type { Notebook } from '../studies/notebook';
import { makeMainLine, remove } from '../tree/tree';
import type { Node } from '../tree/tree';

type Action = (() => void) | undefined;

// The first move of the variation that holds the node. The main line has none.
function variationOf(node: Node): Node | undefined {
  let step = node;
  while (step.parent?.children[0] === step) step = step.parent;
  return step.parent && step;
}

const rankOf = (node: Node): number => node.parent?.children.indexOf(node) ?? 0;

// Puts a move at this place among its alternatives, if there is such a place.
function reordering({ edit }: Notebook, node: Node, rank: number): Action {
  const { parent } = node;
  if (!parent?.children[rank]) return undefined;
  return () =>
    edit(() => {
      const others = parent.children.filter((child) => child !== node);
      parent.children = [...others.slice(0, rank), node, ...others.slice(rank)];
    });
}

function deleting({ cursor, edit }: Notebook): Action {
  const { node, go } = cursor;
  const { parent } = node;
  if (!parent) return undefined;
  return () =>
    edit(() => {
      remove(node);
      go(parent);
    });
}

interface ToolProps {
  name: string;
  title: string;
  action: Action;
  sign?: string; // in place of the name. Such a button may be pressed in quick succession
}

function Tool({ name, title, action, sign }: ToolProps): JSX.Element {
  return (
    <button
      title={title}
      aria-label={sign && name}
      aria-disabled={!action}
      data-repeats={sign && true}
      onClick={action}
    >
      {sign ?? name}
    </button>
  );
}

export function UndoButtons({ undo, redo }: { undo?: Action; redo?: Action }): JSX.Element {
  useShortcuts({ 'Ctrl+z': undo, 'Ctrl+Shift+z': redo, 'Ctrl+y': redo });
  return (
    <>
      <Tool name="Undo" title="Undo (Ctrl+Z)" sign="↶" action={undo} />
      <Tool name="Redo" title="Redo (Ctrl+Shift+Z)" sign="↷" action={redo} />
    </>
  );
}

export function EditBar({ notebook }: { notebook: Notebook }): JSX.Element {
  const { node } = notebook.cursor;
  const variation = variationOf(node);
  const branch = variation ?? node;
  const shift = (step: number): Action => reordering(notebook, branch, rankOf(branch) + step);
  useShortcuts({ Delete: deleting(notebook) });
  return (
    <div class="edit-bar" role="group" aria-label="Edit the moves">
      <Tool name="Move up" title="Move this variation up" sign="↑" action={shift(-1)} />
      <Tool name="Move down" title="Move this variation down" sign="↓" action={shift(1)} />
      <Tool
        name="Promote"
        title="Put this variation before the line that it leaves"
        action={variation && reordering(notebook, variation, 0)}
      />
      <Tool
        name="Main line"
        title="Make this the main line"
        action={variation && (() => notebook.edit(() => makeMainLine(node)))}
      />
      <Tool
        name="Delete"
        title="Delete this move and all after it (Delete)"
        action={deleting(notebook)}
      />
    </div>
  );
}
