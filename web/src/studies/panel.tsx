// The study around the board: its name, chapters and link, and import and export.
import type { JSX } from 'preact';
import { ImportExport } from './import-export';
import type { Notebook } from './notebook';

export function StudyPanel({ notebook }: { notebook: Notebook }): JSX.Element {
  return <ImportExport tree={notebook.tree} node={notebook.cursor.node} onLoad={() => undefined} />;
}

// One line, always in view: the chapter's name, and whether all is saved.
export function SaveState({ notebook }: { notebook: Notebook }): JSX.Element {
  return <small>{notebook.tree.tags.Event}</small>;
}
