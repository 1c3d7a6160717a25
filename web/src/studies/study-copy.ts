// This page's copy of a study, which it keeps in step with the server. Edits are made to the copy
// at once and saved soon after, by compare-and-swap. If the server has a newer chapter, that is
// fetched and merged, and the result is saved. The copy outlives the board, so saving goes on, and
// undo still works, after a visit to another page.
import { Refusal, postPatiently, secureKey } from '../api/connection';
import type { ChapterSave, Study } from '../api/studies';
import type { Calls } from '../api/types';
import { Store } from '../common/storage';
import { messageOf } from '../common/wording';
import { batchLimit } from './batch';
import { ChapterCopy } from './chapter-copy';
import { WRITER, dropDraft, findDrafts } from './drafts';
import type { StudyLabel } from './drafts';
import { boardName } from './naming';
import { bareTreeOf, isBare, nodesOf, snapshotOfChapter, thaw } from './snapshot';
import type { Snapshot } from './snapshot';
import { UndoHistory } from './undo';

const SAVE_PAUSE_MS = 200;
// A large chapter is saved less often, as the rate limit counts its bytes and the server's work.
const PAUSE_MS_PER_MOVE = 0.3;
const OFFLINE_PAUSE_MS = 1000;
const REFUSED_PAUSE_MS = 10_000;

const NOT_FOUND = 404;
const CONFLICT = 409;

const isLasting = (error: unknown): boolean =>
  error instanceof Refusal && error.status >= 400 && error.status < 500;

const nullIfMissing = (error: unknown): null => {
  if (error instanceof Refusal && error.status === NOT_FOUND) return null;
  throw error;
};

const movesIn = ({ now }: ChapterCopy): number => (now ? nodesOf(now.root).length : 0);

export class StudyCopy {
  readonly changes = new Store(0);
  readonly history = new UndoHistory();
  updated = 0; // as the server last said; 0 if it does not have the study
  share: string | null = null;
  outage?: string; // why the last save did not get through
  complaint?: string; // why the last edit was not made
  viewers = 0;
  private readonly copies = new Map<string, ChapterCopy>();
  private queue: Promise<unknown> = Promise.resolve();
  private timer?: { id: number; due: number };
  private isStale = false;

  constructor(readonly label: StudyLabel) {}

  // In their order, without those that are deleted.
  get chapters(): ChapterCopy[] {
    const rank = ({ heading }: ChapterCopy): number => heading?.rank ?? 0;
    return [...this.copies.values()]
      .filter(({ heading }) => heading)
      .sort((a, b) => rank(a) - rank(b) || (a.id < b.id ? -1 : 1));
  }

  get unsaved(): ChapterCopy[] {
    return [...this.copies.values()].filter(({ isUnsaved }) => isUnsaved);
  }

  // Whether there is more to it than what its address gives.
  get isKept(): boolean {
    return this.updated > 0 || [...this.copies.values()].some((c) => c.isUnsaved || c.revision);
  }

  chapter(id: string): ChapterCopy {
    const copy = this.copies.get(id) ?? new ChapterCopy(id, this.label);
    this.copies.set(id, copy);
    return copy;
  }

  ask<Name extends keyof Calls>(name: Name, args: Calls[Name][0]): Promise<Calls[Name][1]> {
    return postPatiently(name, args, this.label.key);
  }

  notify(): void {
    this.changes.set(this.changes.value + 1);
  }

  edit(changes: [ChapterCopy, Snapshot | null][]): void {
    secureKey();
    [this.complaint, this.label.isReview] = [undefined, false];
    for (const [chapter, snapshot] of changes) chapter.edit(snapshot);
    const moves = Math.max(0, ...changes.map(([chapter]) => movesIn(chapter)));
    this.saveIn(SAVE_PAUSE_MS + moves * PAUSE_MS_PER_MOVE);
    this.notify();
  }

  // Fetches what has changed on the server.
  refresh(): Promise<void> {
    return this.inTurn(() => this.pull());
  }

  // Takes over what other pages of this browser have left unsaved.
  absorbDrafts(): Promise<void> {
    return this.inTurn(async () => {
      for (const draft of findDrafts(this.label.id)) {
        if (draft.writer === WRITER || draft.study.key !== this.label.key) continue;
        if (!this.updated) Object.assign(this.label, draft.study);
        const chapter = this.chapter(draft.chapter);
        if (chapter.listed) await this.fetch(chapter);
        const left = draft.now && snapshotOfChapter(draft.now);
        chapter.absorb(draft, left && chapter.tree ? await this.described(left) : left);
        this.saveIn(0);
      }
    });
  }

  async load(chapter: ChapterCopy): Promise<Snapshot | null> {
    if (chapter.listed) await this.inTurn(() => this.fetch(chapter));
    return chapter.now;
  }

  async loadAll(): Promise<Snapshot[]> {
    await this.inTurn(() => this.fetch(...this.chapters.filter(({ listed }) => listed)));
    return this.chapters.flatMap(({ now }) => now ?? []);
  }

  // Gives the chapter a tree for the board.
  async prepare(chapter: ChapterCopy): Promise<void> {
    for (let bare; (bare = await this.load(chapter)) && isBare(bare);) {
      const described = await this.described(bare);
      if (chapter.now === bare) chapter.show(described);
    }
    if (chapter.now) chapter.tree ??= thaw(chapter.now);
    this.notify();
  }

  // Saves all that can be saved, now. What fails is tried again later.
  async save(): Promise<void> {
    clearTimeout(this.timer?.id);
    this.timer = undefined;
    const waiting = new Set(this.label.isOwn ? this.unsaved : []);
    try {
      while (waiting.size > 0) await this.inTurn(() => this.push(waiting));
      this.outage = undefined;
    } catch (error) {
      [this.outage, this.isStale] = [messageOf(error), true];
      this.saveIn(OFFLINE_PAUSE_MS);
    }
    if (this.unsaved.some(({ refusal }) => refusal)) this.saveIn(REFUSED_PAUSE_MS);
    this.notify();
  }

  // For a call about the study as a whole, which the server must have by then.
  async change(request: () => Promise<unknown>): Promise<void> {
    if (!this.isKept) this.edit(this.chapters.map((chapter) => [chapter, chapter.now]));
    await this.save();
    const refusal = this.unsaved.find((chapter) => chapter.refusal)?.refusal;
    await this.inTurn(request).catch((error) => {
      throw refusal ? new Error(refusal) : error;
    });
    await this.refresh();
  }

  discardEdits(): void {
    for (const chapter of this.unsaved) chapter.discardEdits();
    this.notify();
  }

  delete(): Promise<void> {
    return this.inTurn(async () => {
      await this.ask('delete_study', { study: this.label.id });
      this.discardEdits();
      this.history.clear();
      for (const draft of findDrafts(this.label.id))
        if (draft.study.key === this.label.key) dropDraft(draft);
      this.copies.clear();
      this.updated = 0;
    });
  }

  // One exchange with the server at a time, so that each knows what the last has changed.
  private inTurn<T>(exchange: () => Promise<T>): Promise<T> {
    const turn = this.queue.then(exchange).finally(() => this.notify());
    this.queue = turn.catch(() => undefined);
    return turn;
  }

  private saveIn(ms: number): void {
    const due = performance.now() + ms;
    if (this.timer && this.timer.due <= due) return;
    clearTimeout(this.timer?.id);
    this.timer = { id: setTimeout(() => void this.save(), ms), due };
  }

  private async described(bare: Snapshot): Promise<Snapshot> {
    const tree = bareTreeOf(bare);
    const moves = tree.nodes.map(({ uci, parent }) => ({ uci, parent }));
    const answer = await this.ask('describe_tree', { ...tree, nodes: moves });
    const nodes = tree.nodes.map((node, index) => {
      const { san, fen } = answer.nodes[index] ?? {};
      return { ...node, san, fen };
    });
    return snapshotOfChapter({ ...bare, tree: { ...tree, nodes } });
  }

  private async fetch(...waiting: ChapterCopy[]): Promise<void> {
    while (waiting.length > 0) {
      const chapters = waiting.map(({ id }) => id);
      const answer = await this.ask('chapters', { study: this.label.id, chapters }).catch(
        nullIfMissing,
      );
      for (const theirs of answer?.chapters ?? chapters.map(() => null))
        waiting.shift()?.rebase(theirs);
    }
  }

  private async pull(): Promise<void> {
    const study = await this.ask('study', { study: this.label.id }).catch(nullIfMissing);
    const listed = new Map(study?.chapters.map((summary) => [summary.id, summary]));
    for (const id of new Set([...this.copies.keys(), ...listed.keys()])) {
      const [isNew, chapter, summary] = [!this.copies.has(id), this.chapter(id), listed.get(id)];
      if (isNew || chapter.listed) chapter.listed = summary;
      else if (!summary && chapter.revision) chapter.rebase(null);
      else if (summary && summary.revision !== chapter.revision) await this.fetch(chapter);
    }
    if (study) this.relabel(study);
    [this.updated, this.isStale] = [study?.updated ?? 0, false];
  }

  private relabel({ name, is_board, is_own, share }: Study): void {
    Object.assign(this.label, { name, isBoard: is_board && is_own, isOwn: is_own });
    this.share = share;
  }

  private takeBatch(waiting: Set<ChapterCopy>): Map<ChapterCopy, ChapterSave> {
    const batch = new Map<ChapterCopy, ChapterSave>();
    const fits = batchLimit();
    for (const chapter of waiting) {
      if (chapter.isUnsaved) {
        const save = chapter.beginSave();
        if (!fits(save.tree)) break;
        batch.set(chapter, save);
      }
      waiting.delete(chapter);
    }
    return batch;
  }

  // Saves some of the waiting chapters. One that has changed on the server goes on waiting.
  private async push(waiting: Set<ChapterCopy>): Promise<void> {
    if (this.isStale) await this.pull();
    const batch = this.takeBatch(waiting);
    if (batch.size === 0) return;
    const { id: study, isBoard, isReview, name } = this.label;
    const first = isBoard ? this.chapters[0]?.now : undefined;
    const label = {
      study,
      is_board: isBoard,
      is_review: isReview,
      name: first ? boardName(first) : name,
    };
    const answers = await this.ask('save_chapters', {
      ...label,
      chapters: [...batch.values()],
    }).then(
      ({ chapters }) => chapters,
      (error: Refusal) => {
        if (!isLasting(error)) throw error;
        return Array.from(batch, () => ({ error: error.message, status: error.status }));
      },
    );
    [...batch.keys()].forEach((chapter, index) => {
      const answer = answers[index] as (typeof answers)[number];
      if ('revision' in answer) return chapter.finishSave(answer.revision);
      if (answer.status !== CONFLICT) return void (chapter.refusal = answer.error);
      waiting.add(chapter);
      this.isStale = true;
    });
  }
}
