// The hints of a series puzzle give away ever more: how the series ends, which piece moves next, and
// its move.
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { solveSeries } from '../api/connection';
import type { call } from '../api/connection';
import type { Position } from '../api/types';
import { usePatientCalls } from '../common/hooks';
import { splitMove } from '../common/notation';
import { pieceText } from './collection';

const SEARCH_MS = 1000;
const KEY_SEARCH_MS = 3000;

export interface Hint {
  text: string;
  square?: string; // of the piece that it names
  move?: string;
}

// Where the player stands in a puzzle.
export interface HintPlace {
  position: Position;
  played: string[]; // from the puzzle's start, with any defence
  isKey: boolean; // whether this series is the first of two
}

// The square on which the last piece to move starts the series; undefined for a rook that castles.
function homeOfLast(moves: string[]): string | undefined {
  let home = splitMove(moves.at(-1) ?? '').to;
  for (const { from, to } of moves.map(splitMove).reverse()) {
    if (from === home) return undefined;
    if (to === home) home = from;
  }
  return home;
}

function hintsFor({ position: { fen, legal }, isKey }: HintPlace, rest: string[]): Hint[] {
  const [next = ''] = rest;
  const { from } = splitMove(next);
  const home = homeOfLast(rest);
  const mover = home ? pieceText(fen, home) : 'a rook';
  const { to } = splitMove(rest.at(-1) ?? '');
  return [
    {
      text: `In the end ${mover} ${isKey ? 'goes to' : 'gives mate on'} ${to}.`,
      square: home ?? to,
    },
    { text: `Now move ${pieceText(fen, from)}.`, square: from },
    { text: `Play ${legal.find((move) => move.uci === next)?.san}.`, square: from, move: next },
  ];
}

async function searchRest(
  { position, isKey }: HintPlace,
  ask: typeof call,
): Promise<string[] | Hint> {
  const line = { variant: position.variant, fen: position.fen, ten_series: false };
  const noMate = (isProved: boolean): Hint => ({
    text: isProved
      ? `There is no mate ${isKey ? 'in two series ' : ''}from here. Undo a move.`
      : 'No mate was found from here. Try undoing a move.',
  });
  if (!isKey) {
    const { verdict, moves } = await ask('mate', { ...line, ms: SEARCH_MS });
    return verdict === 'mate' ? moves : noMate(verdict === 'none');
  }
  const found = await solveSeries({ ...line, within: 2, ms: KEY_SEARCH_MS }, ask);
  if (found.verdict === 'win') return found.moves;
  return noMate(found.verdict !== 'unknown' || found.none_within >= 2);
}

// The rest of the series in a known line, or in a new one, which is added; or why there is none.
async function restFrom(
  place: HintPlace,
  lines: string[][],
  ask: typeof call,
): Promise<string[] | Hint> {
  const { played } = place;
  const known = lines.find(
    (line) => line.length > played.length && played.every((move, index) => move === line[index]),
  );
  const rest = known?.slice(played.length) ?? (await searchRest(place, ask));
  if (!known && Array.isArray(rest)) lines.push([...played, ...rest]);
  return rest;
}

// `solutions` lead from the puzzle's start to the end of each of the player's series, in order.
export function useHints(
  solutions: string[][],
  place: HintPlace,
): { hint?: Hint; ask: () => Promise<void> } {
  const { position } = place;
  const search = usePatientCalls();
  useLayoutEffect(() => search.abandon, [position]);
  const lines = useRef([...solutions]);
  const toldEnd = useRef<string>(); // the last move of the series that has been described
  const [given, setGiven] = useState<{ position: Position; hint: Hint; step?: number }>();
  const shown = given?.position === position ? given : undefined;
  const ask = async (): Promise<void> => {
    if (search.isWaiting) return;
    setGiven({ position, hint: { text: 'Looking for a mate…' } });
    const rest = await restFrom(place, lines.current, search.begin()).finally(() =>
      setGiven(undefined),
    );
    if (!Array.isArray(rest)) return setGiven({ position, hint: rest });
    const hints = hintsFor(place, rest);
    const last = shown?.step ?? (toldEnd.current === rest.at(-1) ? 0 : -1);
    const step = Math.min(last + 1, hints.length - 1);
    toldEnd.current = rest.at(-1);
    setGiven({ position, hint: hints[step] as Hint, step });
  };
  return { hint: shown?.hint, ask };
}
