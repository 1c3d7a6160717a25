// What the analysis board has open: a study, or an unsaved board. It owns the tree, so that every
// edit is kept and can be undone.
import { useState } from 'preact/hooks';
import type { Color } from '../api/types';
import { useLoaded } from '../common/hooks';
import { opposite } from '../common/notation';
import { openAddress } from '../tree/load';
import type { Tree } from '../tree/tree';
import { useCursor } from '../tree/use-cursor';
import type { Cursor } from '../tree/use-cursor';

export interface Notebook {
  tree: Tree; // of the open chapter: another object only for another chapter
  cursor: Cursor; // its `play` is an edit, and it never rests on a node that is gone
  revision: number; // grows with every change to the tree, also by undo or from another tab
  bottom: Color;
  flip: () => void;
  wantsReview: boolean; // a game that was opened to be reviewed, and has no review yet
  // Makes `change`, which alters the tree in place, as one step of undo. Edits in a row with the
  // same `group`, such as the keystrokes of a comment, are undone together.
  edit: (change: () => void, group?: string) => void;
  undo?: () => void;
  redo?: () => void;
}

// Opens what the page's address names.
export function useNotebook(): { notebook?: Notebook; error?: string } {
  const { value: source, error } = useLoaded(openAddress);
  const [revision, setRevision] = useState(0);
  const [flipped, setFlipped] = useState<Color>();
  const [blank] = useState(() => ({ root: { fen: '', children: [], position: {} } }));
  const cursor = useCursor(source?.tree ?? (blank as unknown as Tree));
  if (!source) return { error };
  const bottom = flipped ?? source.bottom ?? 'white';
  const edit = (change: () => void): void => {
    change();
    setRevision((old) => old + 1);
  };
  const flip = (): void => setFlipped(opposite(bottom));
  const wantsReview = !!source.isGame;
  return { notebook: { tree: source.tree, cursor, revision, bottom, flip, wantsReview, edit } };
}
