// Castling and en passant, the fields of a FEN that the board does not show.
import type { JSX } from 'preact';
import type { Variant } from '../api/types';
import { fenFields } from '../common/notation';
import { Switch } from '../common/widgets';
import type { Setup } from './use-setup';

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
