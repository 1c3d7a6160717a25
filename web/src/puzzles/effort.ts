// What the browser keeps of a key's work on the puzzles: the moves that stand on each board, and
// which solutions have been shown.
import { useLayoutEffect } from 'preact/hooks';
import { Store, recall, remember } from '../common/storage';
import { storageName } from '../drill/progress';

// After this time a puzzle whose solution was shown begins afresh, and can count as solved.
const SHOWN_FOR_MS = 24 * 60 * 60 * 1000;

// The names carry the version of their format.
const movesName = (id: string): string => `${storageName('puzzle moves 1')} ${id}`;
const shownName = (): string => storageName('shown puzzles 1');

// By puzzle, when its solution was last shown.
const showings = (): Record<string, number> => recall(shownName()) ?? {};

export const shown = new Store(new Set<string>());

export function keptMoves(id: string): string[] {
  const moves = recall<string[]>(movesName(id));
  return Array.isArray(moves) ? moves : [];
}

export function keepMoves(id: string, moves: string[]): void {
  remember(movesName(id), moves.length > 0 ? moves : undefined);
}

export function useKeptMoves(id: string, moves: string[]): void {
  useLayoutEffect(() => keepMoves(id, moves), [moves.join()]);
}

export function loadShown(): void {
  const recent = Object.entries(showings()).filter(([id, time]) => {
    const isRecent = Date.now() - time < SHOWN_FOR_MS;
    if (!isRecent) keepMoves(id, []);
    return isRecent;
  });
  remember(shownName(), recent.length > 0 ? Object.fromEntries(recent) : undefined);
  shown.set(new Set(recent.map(([id]) => id)));
}

// In this tab or in another.
export const wasShown = (id: string): boolean => shown.value.has(id) || id in showings();

export function markShown(id: string): void {
  remember(shownName(), { ...showings(), [id]: Date.now() });
  shown.set(new Set([...shown.value, id]));
}
