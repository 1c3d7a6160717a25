// Undo and redo in one study. A step takes back only what it changed itself: see merge.ts.
import type { ChapterCopy } from './chapter-copy';
import type { Snapshot } from './snapshot';

const MAX_STEPS = 500;

export interface Change {
  chapter: ChapterCopy;
  before: Snapshot | null;
  after: Snapshot | null;
}

export interface Step {
  changes: Change[];
  group?: string;
  names?: { before: string; after: string }; // of the study, if it was renamed
  paths?: { before: string[]; after: string[] }; // to the cursor
}

export class UndoHistory {
  readonly done: Step[] = [];
  readonly undone: Step[] = [];

  add(step: Step): void {
    const last = this.done.at(-1);
    const [earlier, later] = [last?.changes[0], step.changes[0]];
    // Something else in between, such as another tab's edit, would become part of the group.
    const follows = earlier && later && earlier.after === later.before && !this.undone[0];
    if (follows && step.group && step.group === last?.group) earlier.after = later.after;
    else if (this.done.push(step) > MAX_STEPS) this.done.shift();
    this.undone.length = 0;
  }

  clear(): void {
    this.done.length = this.undone.length = 0;
  }
}
