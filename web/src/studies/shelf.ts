// The studies that this page has open: one copy of each, kept for as long as it is shown or unsaved.
import { session } from '../api/connection';
import { WRITER, findDrafts } from './drafts';
import type { StudyLabel } from './drafts';
import { StudyCopy } from './study-copy';

// Beyond those, so that undo still works after a look at another board.
const MAX_IDLE_COPIES = 8;

const copies = new Map<string, StudyCopy>();

export function copyOf(id: string, label: Partial<StudyLabel> = {}): StudyCopy {
  const { key = session.value?.key ?? '' } = label;
  const name = `${key} ${id}`;
  const copy =
    copies.get(name) ??
    new StudyCopy({ name: 'Board', isBoard: true, isOwn: true, ...label, key, id });
  copies.delete(name);
  const idle = [...copies].filter(([, { viewers, unsaved }]) => !viewers && !unsaved[0]);
  for (const [other] of idle.slice(0, -MAX_IDLE_COPIES)) copies.delete(other);
  copies.set(name, copy);
  return copy;
}

// With all that the server and this browser have of it. Without a connection, a copy that is
// already here will do.
export async function openCopy(id: string, label?: Partial<StudyLabel>): Promise<StudyCopy> {
  const copy = copyOf(id, label);
  copy.viewers++;
  try {
    await copy.refresh();
    await copy.absorbDrafts();
  } catch (error) {
    if (!copy.isKept) throw error;
  } finally {
    copy.viewers--;
  }
  return copy;
}

const saveOpenCopies = (): Promise<unknown> =>
  Promise.all([...copies.values()].map((copy) => copy.save()));

// Sends all of this browser's unsaved work to the server, whichever page it was made on.
export async function saveEverything(): Promise<void> {
  const left = findDrafts().filter(({ study, writer }) => study.isOwn && writer !== WRITER);
  const labels = new Map(left.map(({ study }) => [`${study.key} ${study.id}`, study]));
  await Promise.allSettled([...labels.values()].map((label) => openCopy(label.id, label)));
  await saveOpenCopies();
}

// This page's copies and all drafts, so also work that neither the server nor the browser would keep.
export function unsavedStudies(key: string): StudyLabel[] {
  const open = [...copies.values()].filter(({ unsaved }) => unsaved[0]).map(({ label }) => label);
  const labels = [...findDrafts().map(({ study }) => study), ...open];
  return [...new Map(labels.filter((l) => l.key === key).map((l) => [l.id, l])).values()];
}

session.subscribe(() => void saveEverything());
addEventListener('pagehide', () => void saveOpenCopies());
addEventListener('beforeunload', (event) => {
  const chapters = [...copies.values()].flatMap(({ unsaved }) => unsaved);
  if (chapters.some(({ isDraftKept }) => !isDraftKept)) event.preventDefault();
});
