// The progress of the player's key, which the server keeps. An update waits in an outbox in the
// browser's storage until the server has acknowledged it, and the server ignores what it has already.
// Every call names its key, since the socket's may change while one is on its way.
import { Refusal, link, postPatiently, session } from '../api/connection';
import type { DrillAnswer, DrillCalls, ProgressUpdate } from '../api/drill';
import { hashOf } from '../common/hash';
import { Store, recall, remember, rememberedNames } from '../common/storage';

const BAD_REQUEST = 400;
const RETRY_MS = 10_000;
const MAX_SAVED_AT_ONCE = 1000;
const OUTBOX = 'unsent progress 1'; // with the version of its format

// Why the outbox is not empty, if the server has refused an update or cannot be reached.
export const savingFailure = new Store('');

// This tab's part of the outbox, which is all of it where the browser refuses storage.
const unsent = new Map<string, ProgressUpdate>();
let sending: Promise<void> = Promise.resolve();
let retry: number | undefined;

export const currentKey = (): string => session.value?.key ?? '';

// A name in storage for something of one key's. It does not give the key away to the next player.
export const storageName = (what: string, key = currentKey()): string => `${what} ${hashOf(key)}`;

// Each update has a name of its own, so that tabs never overwrite each other's.
function outboxOf(key: string): [string, ProgressUpdate][] {
  const prefix = `${storageName(OUTBOX, key)} `;
  return [...new Set([...rememberedNames(prefix), ...unsent.keys()])]
    .filter((name) => name.startsWith(prefix))
    .map((name) => [name, unsent.get(name) ?? recall<ProgressUpdate>(name) ?? {}]);
}

function discard(name: string): void {
  unsent.delete(name);
  remember(name, undefined);
}

// A drill that is refused does not hold up the others, nor a malformed update its drill.
async function sendOutbox(key: string): Promise<void> {
  const refused = new Set<string | undefined>();
  let failure = '';
  for (const [name, update] of outboxOf(key)) {
    if (refused.has(update.drill)) continue;
    try {
      await postPatiently('save_progress', update, key);
      discard(name);
    } catch (error) {
      if ((error as Refusal).status !== BAD_REQUEST) refused.add(update.drill);
      failure = error instanceof Refusal ? error.message : 'there is no connection to the server';
    }
  }
  savingFailure.set(failure);
  clearTimeout(retry);
  if (failure) retry = setTimeout(send, RETRY_MS);
}

function send(): void {
  const key = currentKey();
  sending = sending.then(() => sendOutbox(key));
}

export function saveProgress(update: ProgressUpdate): void {
  const name = `${storageName(OUTBOX)} ${hashOf(JSON.stringify(update))}`;
  unsent.set(name, update);
  remember(name, update);
  send();
}

// The outbox is read first: whatever leaves it meanwhile has then reached the server.
export async function loadProgress(): Promise<DrillCalls['progress'][1]> {
  const key = currentKey();
  const waiting = outboxOf(key).map(([, update]) => update);
  const progress = await postPatiently('progress', {}, key);
  for (const { puzzles = [], drill, title = '' } of waiting) {
    progress.puzzles.push(...puzzles);
    if (drill && !progress.drills.some((known) => known.drill === drill))
      progress.drills.unshift({ drill, title, updated: Date.now() });
  }
  return progress;
}

// An answer may be listed twice.
export async function loadAnswers(drill: string): Promise<DrillAnswer[]> {
  const key = currentKey();
  const waiting = outboxOf(key).filter(([, update]) => update.drill === drill);
  const kept: DrillAnswer[] = [];
  for (let more = true; more;) {
    const page = await postPatiently('drill_answers', { drill, offset: kept.length }, key);
    kept.push(...page.answers);
    more = page.more;
  }
  return [...kept, ...waiting.flatMap(([, update]) => update.answers ?? [])];
}

export async function removeDrill(drill: string): Promise<void> {
  const key = currentKey();
  await sending;
  await postPatiently('remove_drill', { drill }, key);
  for (const [name, update] of outboxOf(key)) if (update.drill === drill) discard(name);
  send();
}

// Version 0.1.0 kept solved puzzles in the browser. They go to the key that it has then.
function adoptBrowserPuzzles(): void {
  const puzzles = recall<string[]>('solved puzzles');
  if (!Array.isArray(puzzles)) return;
  for (let first = 0; first < puzzles.length; first += MAX_SAVED_AT_ONCE)
    saveProgress({ puzzles: puzzles.slice(first, first + MAX_SAVED_AT_ONCE) });
  remember('solved puzzles', undefined);
}

session.subscribe(adoptBrowserPuzzles);
link.subscribe(({ isOpen }) => isOpen && send());
