// A position that is being edited, on the board or as text, and the fields for what the board does
// not show: castling and en passant.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Variant } from '../api/types';
import { fenFields, readPieces, writePieces } from '../common/notation';
import type { FenFields, Pieces } from '../common/notation';
import { addressOf, useKeptAddress } from '../common/router';
import { Switch } from '../common/widgets';

export interface Setup {
  text: string; // as typed
  fen: string; // the last text that fitted the board
  pieces: Pieces;
  type: (text: string) => void;
  replace: (fen: string) => void;
  accept: (fen: string) => void; // the server's reading of the text
  change: (changes: Partial<FenFields & { pieces: Pieces }>) => void;
  undo?: () => void;
  redo?: () => void;
}

const MAX_UNDONE = 500;

// Any other form, such as EPD, is left for the server to read.
function fitsBoard(fen: string, { size }: Variant): boolean {
  const board = fen.trim().split(' ')[0] ?? '';
  const hasPlainFields = /^\S+( [wb]( \S+){0,2}( \d+){0,3})?$/.test(fen.trim());
  const isPlain = /^(?:[kqrbnp/]|1[0-6](?!\d)|[1-9](?!\d))+$/i.test(board);
  return hasPlainFields && isPlain && writePieces(readPieces(board), size) === board;
}

interface SetupState {
  text: string;
  fen: string;
  isTyped?: boolean; // a run of keystrokes is undone as one edit
}

export function useSetup(variant: Variant, first: string): Setup {
  const [{ states, place }, setHistory] = useState(() => ({
    states: [
      { text: first, fen: fitsBoard(first, variant) ? first.trim() : variant.start },
    ] as SetupState[],
    place: 0,
  }));
  const now = states[place] as SetupState;
  const { text, fen } = now;
  const enter = (next: string, isTyped = false): void => {
    if (next === text) return;
    const before = states.slice(0, isTyped && now.isTyped ? place : place + 1).slice(-MAX_UNDONE);
    const state = { text: next, fen: fitsBoard(next, variant) ? next.trim() : fen, isTyped };
    setHistory({ states: [...before, state], place: before.length });
  };
  const accept = (read: string): void => {
    if (fitsBoard(text, variant)) return;
    setHistory((all) => ({
      ...all,
      states: all.states.map((state) => (state === now ? { ...now, fen: read } : state)),
    }));
  };
  const stepTo = (other: number): (() => void) | undefined =>
    states[other] && (() => setHistory({ states, place: other }));
  const change: Setup['change'] = (changes) => {
    const fields = { ...fenFields(fen), pieces: readPieces(fen) };
    const { pieces, side, castling, passed, number } = { ...fields, ...changes };
    const rights = [castling, passed].map((field) => field.join('') || '-').join(' ');
    enter(`${writePieces(pieces, variant.size)} ${side.charAt(0)} ${rights} 0 ${number || 1}`);
  };
  useKeptAddress(addressOf('/editor', { variant: variant.name, fen }));
  return {
    ...{ text, fen, accept, change },
    pieces: readPieces(fen),
    type: (typed) => enter(typed, true),
    replace: (whole) => enter(whole),
    undo: stepTo(place - 1),
    redo: stepTo(place + 1),
  };
}

const CASTLINGS: [string, string][] = [
  ['K', 'White O-O'],
  ['Q', 'White O-O-O'],
  ['k', 'Black O-O'],
  ['q', 'Black O-O-O'],
];

interface RightsProps {
  legend: string;
  options: [right: string, label: string][];
  asked: string[];
  kept?: string[]; // by the server, once it has accepted the position
  onChange: (rights: string[]) => void;
}

function Rights({ legend, options, asked, kept, onChange }: RightsProps): JSX.Element | null {
  if (options.length === 0) return null;
  const toggle = (changed: string, isOn: boolean): void =>
    onChange(
      options
        .map(([right]) => right)
        .filter((each) => (each === changed ? isOn : asked.includes(each))),
    );
  const dropped = options.filter(
    ([right]) => asked.includes(right) && kept?.includes(right) === false,
  );
  return (
    <fieldset class="rights">
      <legend>{legend}</legend>
      {options.map(([right, label]) => (
        <Switch
          key={right}
          label={label}
          isOn={asked.includes(right)}
          onChange={(isOn) => toggle(right, isOn)}
        />
      ))}
      {dropped.length > 0 && (
        <small>Not possible here: {dropped.map(([, label]) => label).join(', ')}</small>
      )}
    </fieldset>
  );
}

// The squares behind those pawns of the waiting side that a double step could have brought there.
function passedSquares({ fen, pieces }: Setup): [string, string][] {
  const [pawn, rank, passed] = fenFields(fen).side === 'white' ? ['p', 5, 6] : ['P', 4, 3];
  return [...'abcdefgh']
    .filter((file) => pieces.get(file + rank) === pawn)
    .map((file) => [file + passed, file + passed]);
}

export function RightsFields(props: {
  variant: Variant;
  setup: Setup;
  acceptedFen?: string;
}): JSX.Element {
  const { variant, setup, acceptedFen } = props;
  const { castling, passed } = fenFields(setup.fen);
  const accepted = acceptedFen ? fenFields(acceptedFen) : undefined;
  // Only a series can leave several pawns open to capture.
  const newest = (squares: string[]): string[] => squares.filter((each) => !passed.includes(each));
  return (
    <>
      <Rights
        legend="Castling"
        options={variant.castling ? CASTLINGS : []}
        asked={castling}
        kept={accepted?.castling}
        onChange={(castling) => setup.change({ castling })}
      />
      <Rights
        legend="En passant"
        options={passedSquares(setup)}
        asked={passed}
        kept={accepted?.passed}
        onChange={(squares) => setup.change({ passed: variant.series ? squares : newest(squares) })}
      />
    </>
  );
}
