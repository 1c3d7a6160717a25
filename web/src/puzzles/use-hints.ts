// Hints that give away ever more: where the mate falls, which piece moves next, and its move.
import { useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Position } from '../api/types';
import { useLatest } from '../common/hooks';
import { readPieces, roleOf, splitMove } from '../common/notation';
import { namesOf } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import type { Puzzle } from './collection';

const SEARCH_MS = 1000;

export interface Hint {
  text: string;
  move?: string;
}

export interface Hints {
  hint?: Hint;
  ask: () => Promise<void>;
}

export function pieceText(fen: string, square: string): string {
  return `the ${roleOf(readPieces(fen).get(square) ?? '')} on ${square}`;
}

// Where the piece of the last move stands before them all. A rook that castles leaves no trace.
function homeOfLast(moves: string[]): string | undefined {
  let home = splitMove(moves.at(-1) ?? '').to;
  for (const { from, to } of moves.map(splitMove).reverse()) {
    if (from === home) return undefined;
    if (to === home) home = from;
  }
  return home;
}

function hintsFor({ fen, legal }: Position, mate: string[]): Hint[] {
  const [next = ''] = mate;
  const home = homeOfLast(mate);
  const mover = home ? pieceText(fen, home) : 'a rook';
  return [
    { text: `The mating move takes ${mover} to ${splitMove(mate.at(-1) ?? '').to}.` },
    { text: `Now move ${pieceText(fen, splitMove(next).from)}.` },
    { text: `Play ${legal.find((move) => move.uci === next)?.san}.`, move: next },
  ];
}

// The rest of a known solution, or of a new one, which is added to them; or why there is none.
async function mateFrom(draft: Draft, solutions: string[][]): Promise<string[] | Hint> {
  const played = namesOf(draft.moves);
  const known = solutions.find((line) => played.every((move, index) => move === line[index]));
  if (known) return known.slice(played.length);
  const { variant, fen } = draft.position;
  const { verdict, moves } = await call('mate', { variant, fen, ms: SEARCH_MS });
  if (verdict === 'none') return { text: 'There is no mate from here. Undo a move.' };
  if (verdict === 'unknown') return { text: 'No mate was found from here. Try undoing a move.' };
  solutions.push([...played, ...moves]);
  return moves;
}

export function useHints(puzzle: Puzzle, draft: Draft): Hints {
  const { position } = draft;
  const latest = useLatest(position);
  const solutions = useRef([puzzle.moves]);
  const toldMate = useRef<string>(); // the last move of the mate that has been described
  const [given, setGiven] = useState<{ position: Position; hint: Hint; step?: number }>();
  const shown = given?.position === position ? given : undefined;
  const isSearching = useRef(false);
  const ask = async (): Promise<void> => {
    if (isSearching.current || draft.isComplete) return;
    isSearching.current = true;
    setGiven({ position, hint: { text: 'Looking for a mate…' } });
    const mate = await mateFrom(draft, solutions.current).finally(() => {
      isSearching.current = false;
      setGiven(undefined);
    });
    if (latest.current !== position) return;
    if (!Array.isArray(mate)) return setGiven({ position, hint: mate });
    const hints = hintsFor(position, mate);
    const last = shown?.step ?? (toldMate.current === mate.at(-1) ? 0 : -1);
    const step = Math.min(last + 1, hints.length - 1);
    toldMate.current = mate.at(-1);
    setGiven({ position, hint: hints[step] as Hint, step });
  };
  return { hint: shown?.hint, ask };
}
