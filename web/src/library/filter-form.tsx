// The fields of the filter. All but the player's fold away, so that the games begin on the screen.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { PlayerFilter } from '../analysis/player-filter';
import { call } from '../api/connection';
import { useSession } from '../api/session';
import { useStore } from '../common/storage';
import { Switch } from '../common/widgets';
import { hasPlayer } from './filter';
import type { Filter, Selection } from './filter';
import { revision, useLive } from './live';
import { Select, isNarrow } from './widgets';
import type { Options } from './widgets';

const SUGGESTED_PLAYERS = 3;

const COLORS: Options = [
  ['white', 'White'],
  ['black', 'Black'],
];
const PLAYER_RESULTS: Options = [
  ['win', 'Won'],
  ['loss', 'Lost'],
];
const RESULTS: Options = [
  ['1/2-1/2', 'Drawn'],
  ['1-0', 'White won'],
  ['0-1', 'Black won'],
  ['*', 'Unfinished'],
];
const SPEEDS: Options = [
  ['bullet', 'Bullet'],
  ['blitz', 'Blitz'],
  ['rapid', 'Rapid'],
  ['classical', 'Classical'],
  ['correspondence', 'Correspondence'],
];

interface FieldsProps {
  filter: Filter;
  change: (changes: Filter) => void;
}

function Suggestions({ change }: FieldsProps): JSX.Element | null {
  const { value } = useLive(() => call('library_players', {}), [], useStore(revision));
  if (!value?.players[0]) return null;
  return (
    <div class="suggestions" role="group" aria-label="The players with most games">
      {value.players.slice(0, SUGGESTED_PLAYERS).map(({ name, games }) => (
        <button key={name} onClick={() => change({ player: name })}>
          <bdi>{name}</bdi> <small>{games.toLocaleString()}</small>
        </button>
      ))}
    </div>
  );
}

function Details({ filter, change }: FieldsProps): JSX.Element {
  const variants: Options = useSession().variants.map(({ name, title }) => [name, title]);
  const select = (name: keyof Filter, label: string, options: Options): JSX.Element => (
    <Select
      label={label}
      options={[['', 'Any'], ...options]}
      value={filter[name]}
      isDisabled={name === 'color' && !hasPlayer(filter)}
      onChange={(value) => change({ [name]: value })}
    />
  );
  // These count once they are complete. Until then, another drawing must leave the text alone.
  const input = (name: keyof Filter, more: JSX.InputHTMLAttributes): JSX.Element => (
    <input
      {...more}
      defaultValue={filter[name]}
      onChange={({ currentTarget }) => change({ [name]: currentTarget.value })}
    />
  );
  return (
    <div class="filter-fields">
      {select('color', 'Colour', COLORS)}
      {select('result', 'Result', hasPlayer(filter) ? [...PLAYER_RESULTS, ...RESULTS] : RESULTS)}
      {select('speed', 'Speed', SPEEDS)}
      {select('variant', 'Variant', variants)}
      <label>From{input('since', { type: 'date', max: '9999-12-31' })}</label>
      <label>Until{input('until', { type: 'date', max: '9999-12-31' })}</label>
      <label class="wide">
        Position
        {input('position', {
          placeholder: 'A FEN, or moves such as 1. e3 b5',
          autocapitalize: 'off',
          spellcheck: false,
        })}
      </label>
    </div>
  );
}

export function FilterForm({ filter, setFilter }: Selection): JSX.Element {
  const { player = '', mine, ...details } = filter;
  const count = Object.values(details).filter(Boolean).length;
  const [isOpen, setOpen] = useState(() => !isNarrow());
  const [clearings, setClearings] = useState(0);
  const fields = { filter, change: (changes: Filter) => setFilter({ ...filter, ...changes }) };
  const clear = (): void => {
    setFilter({ player, mine });
    setClearings(clearings + 1);
  };
  return (
    <section class="card stack filter" aria-label="Filter">
      <PlayerFilter
        isNameOnly
        placeholder={mine ? 'You' : 'Anybody'}
        choice={{ name: player }}
        onChange={({ name }) => fields.change({ player: name, mine: undefined })}
      />
      {!hasPlayer(filter) && <Suggestions {...fields} />}
      <Switch
        label="My games here"
        isOn={!!mine}
        onChange={(isOn) => fields.change({ mine: isOn ? '1' : undefined })}
      />
      <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>Filters {count > 0 && <span class="tag">{count}</span>}</summary>
        <Details key={clearings} {...fields} />
      </details>
      {count > 0 && <button onClick={clear}>Clear the filters</button>}
    </section>
  );
}
