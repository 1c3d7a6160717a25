import { useEffect, useRef } from 'preact/hooks';
import type { Position } from '../api/types';
import { preferences } from './preferences';
import { useStore } from './store';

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
