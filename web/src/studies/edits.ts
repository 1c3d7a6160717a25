// The edits of a study, each of which is one step of undo.
import { MAX_CHAPTERS, MAX_CHAPTER_MOVES } from '../api/studies';
import { messageOf } from '../common/wording';
import type { ChapterCopy } from './chapter-copy';
import { newId } from './drafts';
import { merge } from './merge';
import { asName } from './naming';
import { copyOf } from './shelf';
import { freeze, nodesOf } from './snapshot';
import type { Heading, Snapshot } from './snapshot';
import type { StudyCopy } from './study-copy';
import type { Step } from './undo';

// Between the ranks of new chapters. A random part keeps two tabs from choosing the same.
const RANK_GAP = 1000;

type Contents = [ChapterCopy, Snapshot | null][];

function commit(study: StudyCopy, contents: Contents, step: Partial<Step> = {}): void {
  const changes = contents.map(([chapter, after]) => ({ chapter, before: chapter.now, after }));
  study.history.add({ ...step, changes });
  study.edit(contents);
}

// Keeps what has been done to the chapter's tree, or takes it back if that is past the limit.
export function commitTree(study: StudyCopy, chapter: ChapterCopy, step: Partial<Step>): void {
  const { now, tree } = chapter;
  const after = now && tree && freeze(tree, now);
  if (!after || after === now) return;
  const moves = nodesOf(after.root).length - 1;
  if (moves <= MAX_CHAPTER_MOVES || moves < nodesOf(now.root).length)
    return commit(study, [[chapter, after]], step);
  chapter.show(now);
  study.complaint = `A chapter may have ${MAX_CHAPTER_MOVES} moves. Go on in a new one.`;
  study.notify();
}

function placed(study: StudyCopy, snapshots: Snapshot[]): Contents {
  const { chapters } = study;
  if (chapters.length + snapshots.length > MAX_CHAPTERS)
    throw new Error(`A study may have ${MAX_CHAPTERS} chapters.`);
  const last = (chapters.at(-1)?.heading?.rank ?? 0) + Math.floor(Math.random() * RANK_GAP);
  return snapshots.map((snapshot, index) => {
    const name = asName(snapshot.name) || `Chapter ${chapters.length + index + 1}`;
    return [study.chapter(newId()), { ...snapshot, name, rank: last + (index + 1) * RANK_GAP }];
  });
}

// Returns the first of them.
export function addChapters(study: StudyCopy, snapshots: Snapshot[]): ChapterCopy {
  const contents = placed(study, snapshots);
  commit(study, contents);
  return contents[0]?.[0] as ChapterCopy;
}

// Without a name it is a board.
export function createStudy(snapshots: Snapshot[], name?: string): StudyCopy {
  const study = copyOf(newId(), name ? { name: asName(name), isBoard: false } : {});
  study.edit(placed(study, snapshots));
  return study;
}

export async function changeHeading(
  study: StudyCopy,
  chapter: ChapterCopy,
  changes: Partial<Heading>,
): Promise<void> {
  const now = await study.load(chapter);
  if (now) commit(study, [[chapter, { ...now, ...changes }]]);
}

export async function deleteChapter(study: StudyCopy, chapter: ChapterCopy): Promise<void> {
  if (await study.load(chapter)) commit(study, [[chapter, null]]);
}

// Exchanges it with the chapter before (-1) or after (1).
export async function moveChapter(
  study: StudyCopy,
  chapter: ChapterCopy,
  step: number,
): Promise<void> {
  const other = study.chapters[study.chapters.indexOf(chapter) + step];
  if (!other) return;
  await Promise.all([study.load(chapter), study.load(other)]);
  const [moved, passed] = [chapter.now, other.now];
  if (!moved || !passed) return;
  const rank = moved.rank === passed.rank ? Math.max(passed.rank + step, 0) : passed.rank;
  commit(study, [
    [chapter, { ...moved, rank }],
    [other, { ...passed, rank: moved.rank }],
  ]);
}

// A reader's way back to the study as its owner has it.
export function discardAsStep(study: StudyCopy): void {
  const edited = study.unsaved.map((chapter) => ({ chapter, before: chapter.now }));
  study.discardEdits();
  study.history.add({
    changes: edited.map((change) => ({ ...change, after: change.chapter.now })),
  });
}

const sendName = (study: StudyCopy, name: string): Promise<void> =>
  study.change(() => study.ask('rename_study', { study: study.label.id, name }));

// It makes a study of a board.
export async function renameStudy(study: StudyCopy, name: string): Promise<void> {
  const { isBoard, name: before } = study.label;
  await sendName(study, asName(name));
  if (!isBoard) study.history.add({ changes: [], names: { before, after: asName(name) } });
  study.notify();
}

// Undoes the last step (towards `before`), or redoes one (towards `after`).
export function retrace(study: StudyCopy, towards: 'before' | 'after'): Step | undefined {
  const { done, undone } = study.history;
  const [from, source, target] =
    towards === 'before' ? (['after', done, undone] as const) : (['before', undone, done] as const);
  const step = source.pop();
  if (!step) return undefined;
  target.push(step);
  // Where the name cannot be sent, the step stays to be tried again.
  if (step.names)
    sendName(study, step.names[towards]).catch((error) => {
      study.complaint = messageOf(error);
      if (target.at(-1) === step) source.push(target.pop() as Step);
      study.notify();
    });
  study.edit(
    step.changes.map((change) => {
      const { chapter } = change;
      return [chapter, merge(change[from], chapter.now, change[towards])];
    }),
  );
  return step;
}
