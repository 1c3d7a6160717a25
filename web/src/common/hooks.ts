// Hooks that several pages use.
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Inputs } from 'preact/hooks';
import { callsUntil, isAbort, link, silence } from '../api/connection';
import type { call } from '../api/connection';
import type { Color, Position } from '../api/types';
import { opposite } from './notation';
import { holdPress } from './second-press';
import { Store, preferences, useStore } from './storage';
import { messageOf } from './wording';

// The value from the last render, for handlers that outlive it.
export function useLatest<T>(value: T): { current: T } {
  const latest = useRef(value);
  latest.current = value;
  return latest;
}

// The value, once `key` has stayed the same for a while. Until then, the one before.
export function useSettled<T>(value: T, key: string, ms: number): T {
  const [settled, setSettled] = useState({ value, key });
  useEffect(() => {
    const timer =
      key === settled.key ? undefined : setTimeout(() => setSettled({ value, key }), ms);
    return () => clearTimeout(timer);
  }, [key]);
  return settled.value;
}

// The part of the tab's title that names the page.
export const pageTitle = new Store('');

export function useTitle(title: string): void {
  useEffect(() => pageTitle.set(title), [title]);
}

export function useIsServerAway(): boolean {
  const [{ isOpen }, isSilent] = [useStore(link), useStore(silence)];
  return !isOpen || isSilent;
}

export interface Answer<T> {
  value?: T;
  error?: string;
}

// Asks the server again when the inputs change or the connection is back. An answer to earlier
// inputs is never given.
export function useAnswer<T>(ask: () => Promise<T> | undefined, inputs: Inputs): Answer<T> {
  const [answer, setAnswer] = useState<Answer<T> & { inputs?: Inputs }>({});
  const { opened } = useStore(link);
  useEffect(() => {
    let isWanted = true;
    ask()?.then(
      (value) => isWanted && setAnswer({ value, inputs }),
      (error) => isWanted && setAnswer({ error: messageOf(error), inputs }),
    );
    return () => (isWanted = false);
  }, [...inputs, opened]);
  return answer.inputs?.every((input, index) => input === inputs[index]) ? answer : {};
}

// What a page begins with. Unlike an answer, it is not asked for again once it has come.
export function useLoaded<T>(load: () => Promise<T>): Answer<T> {
  const [value, setValue] = useState<T>();
  const { error } = useAnswer(() => (value ? undefined : load().then(setValue)), []);
  return { value, error };
}

export type Attempt = (action: () => Promise<unknown>) => Promise<boolean>;

// Runs a user's actions, and keeps the reason why the last one failed.
export function useAttempt(): [string, Attempt, () => void] {
  const [failure, setFailure] = useState('');
  const attempt: Attempt = async (action) => {
    setFailure('');
    try {
      const work = action();
      holdPress(work);
      await work;
      return true;
    } catch (error) {
      if (!isAbort(error)) setFailure(messageOf(error));
      return false;
    }
  };
  return [failure, attempt, () => setFailure('')];
}

export interface PatientCalls {
  begin: () => typeof call; // for one piece of work, all of which the next `abandon` ends
  abandon: () => void;
  isWaiting: boolean;
}

// Calls that wait out a break in the connection, until the user goes another way or leaves.
export function usePatientCalls(): PatientCalls {
  const wanted = useRef(new AbortController());
  const [waiting, setWaiting] = useState(0);
  const abandon = (): void => {
    wanted.current.abort();
    wanted.current = new AbortController();
  };
  useEffect(() => abandon, []);
  const begin = (): typeof call => {
    const ask = callsUntil(wanted.current.signal);
    return (...request) => {
      setWaiting((count) => count + 1);
      return ask(...request).finally(() => setWaiting((count) => count - 1));
    };
  };
  return { begin, abandon, isWaiting: waiting > 0 };
}

// Such as "f", "ArrowUp" or "Ctrl+Shift+z". A Mac's Command key counts as Ctrl.
function shortcutOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}${key.toLowerCase()}` : key;
}

// A field keeps its keys, but those with Ctrl only while it has text for them to act on.
function isForField({ target, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const element = target as HTMLInputElement;
  if (!element.matches('input:not([type=checkbox]), textarea, select')) return false;
  if (!ctrlKey && !metaKey) return true;
  return element.type === 'textarea' || (element.type === 'text' && element.value !== '');
}

// Keys that work anywhere but in a field, or in a widget that has used them.
export function useShortcuts(actions: Record<string, (() => void) | undefined>): void {
  const latest = useLatest(actions);
  useEffect(() => {
    const listen = (event: KeyboardEvent): void => {
      const action = latest.current[shortcutOf(event)];
      if (!action || event.defaultPrevented || event.altKey || isForField(event)) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', listen);
    return () => removeEventListener('keydown', listen);
  }, []);
}

const ONLY_MOVE_MS = 300;

// Once for each position, so that a move can still be undone or taken back.
export function useOnlyMove(position: Position | undefined, play: (uci: string) => void): void {
  const { playsOnlyMove } = useStore(preferences);
  const done = useRef(new Set<string>());
  const only = playsOnlyMove && position?.legal.length === 1 ? position.legal[0] : undefined;
  useEffect(() => {
    if (!only || !position || done.current.has(position.fen)) return;
    const timer = setTimeout(() => {
      done.current.add(position.fen);
      play(only.uci);
    }, ONLY_MOVE_MS);
    return () => clearTimeout(timer);
  }, [only?.uci, position?.fen]);
}

// The side at the bottom of a board, which the key f changes.
export function useFlip(usual: Color): Color {
  const [isFlipped, setFlipped] = useState(false);
  useShortcuts({ f: () => setFlipped(!isFlipped) });
  return isFlipped ? opposite(usual) : usual;
}
