// This page's copy of a chapter: the server's version as last seen, and the edits made since.
//
// Each page numbers its edits, and a chapter carries the number of the last edit that it includes
// from each page. So after a save whose answer was lost, or that another tab made from this page's
// draft, the page can tell which of its edits have arrived, and merges only the others.
import { MAX_CHAPTER_WRITERS } from '../api/studies';
import type { BareChapter, Chapter, ChapterSave, ChapterSummary, EditCounts } from '../api/studies';
import type { Tree } from '../tree/tree';
import { WRITER, dropDraft, dropDraftIfUnchanged, keepDraft } from './drafts';
import type { Draft, StudyLabel } from './drafts';
import { merge } from './merge';
import { bareChapterOf, isBare, snapshotOfChapter, thaw } from './snapshot';
import type { Snapshot } from './snapshot';

let editCount = 0;

// The latest writers come last, and the earliest are forgotten.
function joinCounts(older: EditCounts, newer: EditCounts): EditCounts {
  const counts = new Map(Object.entries(older));
  for (const [writer, count] of Object.entries(newer)) {
    const known = counts.get(writer) ?? 0;
    if (count > known) counts.delete(writer);
    counts.set(writer, Math.max(count, known));
  }
  return Object.fromEntries([...counts].slice(-MAX_CHAPTER_WRITERS));
}

const packed = (snapshot: Snapshot | null): BareChapter | null =>
  snapshot && bareChapterOf(snapshot);

const unpacked = (chapter: BareChapter | Chapter | null): Snapshot | null =>
  chapter && snapshotOfChapter(chapter);

export class ChapterCopy {
  listed?: ChapterSummary; // by the server, for as long as the chapter itself is not loaded
  now: Snapshot | null = null;
  tree?: Tree; // for the board, once the chapter has been shown
  revision = 0; // of `base`; 0 if the server does not have the chapter
  refusal?: string; // why the server will not save it
  isDraftKept = true;
  private base: Snapshot | null = null;
  private edits: EditCounts = {};
  private readonly unsaved = new Map<number, Snapshot | null>(); // after each edit, by its number
  private sentCount = 0;
  private hasOwnEdits = false; // among the unsaved, besides those taken over from drafts

  constructor(
    readonly id: string,
    private readonly study: StudyLabel,
  ) {}

  // Undefined for a chapter that is deleted.
  get heading(): { name: string; rank: number } | undefined {
    return this.listed ?? this.now ?? undefined;
  }

  get isUnsaved(): boolean {
    return this.unsaved.size > 0;
  }

  // Gives it contents that are not worth saving until they are edited, such as a game.
  begin(snapshot: Snapshot): void {
    this.show((this.base = snapshot));
  }

  // Replaces the snapshot by one that says the same, or that is not this page's own work.
  show(snapshot: Snapshot | null): void {
    this.now = snapshot;
    this.tree = this.tree && snapshot && !isBare(snapshot) ? thaw(snapshot, this.tree) : undefined;
  }

  edit(snapshot: Snapshot | null): void {
    this.hasOwnEdits = true;
    this.record(snapshot);
  }

  discardEdits(): void {
    this.unsaved.clear();
    this.show(this.base);
    this.updateDraft();
  }

  // Takes in the server's version, or null if it has none.
  rebase(theirs: Chapter | null): void {
    this.acknowledge(theirs?.edits[WRITER] ?? 0);
    // The page whose draft this one took over may have been quicker to save it.
    const others = Object.entries(this.edits).filter(([writer]) => writer !== WRITER);
    const haveArrived = others.every(([writer, count]) => (theirs?.edits[writer] ?? 0) >= count);
    if (!this.hasOwnEdits && haveArrived) this.unsaved.clear();
    const base = unpacked(theirs);
    this.show(!this.isUnsaved ? base : base ? merge(this.base, this.now, base) : this.now);
    [this.base, this.revision, this.listed] = [base, theirs?.revision ?? 0, undefined];
    this.edits = joinCounts(theirs?.edits ?? {}, this.edits);
    // The earlier snapshots lack their changes, so none of them may become the base.
    const isUnsaved = this.isUnsaved;
    this.unsaved.clear();
    if (isUnsaved) this.record(this.now);
    else this.updateDraft();
  }

  // Takes over the edits that another page has left. `left` is the draft's `now`.
  absorb(draft: Draft, left: Snapshot | null): void {
    const arrived = this.edits[draft.writer] ?? 0;
    if (arrived < (draft.edits[draft.writer] ?? 0)) {
      const base = unpacked(draft.sent?.count === arrived ? draft.sent.chapter : draft.base);
      this.edits = joinCounts(this.edits, draft.edits);
      this.base ??= this.study.isOwn ? null : base;
      this.record(this.now ? merge(base, left, this.now) : left);
    }
    if (this.isDraftKept) dropDraftIfUnchanged(draft);
  }

  // What to send. Until the answer has come, or `rebase` is called, nothing else may be sent.
  beginSave(): ChapterSave {
    this.sentCount = this.edits[WRITER] ?? 0;
    this.updateDraft();
    const { id, revision, edits } = this;
    return { id, revision, edits, ...(packed(this.now) ?? { tree: null }) };
  }

  finishSave(revision: number): void {
    this.acknowledge(this.sentCount);
    [this.revision, this.refusal] = [revision, undefined];
    this.updateDraft();
  }

  private record(snapshot: Snapshot | null): void {
    this.show(snapshot);
    this.edits = joinCounts(this.edits, { [WRITER]: ++editCount });
    this.unsaved.set(editCount, snapshot);
    this.updateDraft();
  }

  // The server has this page's edits up to that number.
  private acknowledge(count: number): void {
    for (const [number, snapshot] of this.unsaved) {
      if (number > count) break;
      this.base = snapshot;
      this.unsaved.delete(number);
    }
  }

  private updateDraft(): void {
    const name = { study: this.study, chapter: this.id, writer: WRITER };
    if (!this.isUnsaved) {
      dropDraft(name);
      [this.isDraftKept, this.hasOwnEdits, this.refusal] = [true, false, undefined];
      return;
    }
    const sent = this.unsaved.get(this.sentCount);
    const isSuperseded = sent !== undefined && sent !== this.now;
    this.isDraftKept = keepDraft({
      ...name,
      edits: this.edits,
      base: packed(this.base),
      now: packed(this.now),
      sent: isSuperseded ? { count: this.sentCount, chapter: packed(sent) } : undefined,
    });
  }
}
