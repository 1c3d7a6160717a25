// Whose games the explorer counts. The browser remembers the choice.
import type { JSX } from 'preact';
import { useId, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { GameFilter } from '../api/library';
import type { Color } from '../api/types';
import { useAnswer } from '../common/hooks';
import { recall, remember } from '../common/storage';
import { Choice, SIDES, Switch } from '../common/widgets';

interface PlayerChoice {
  name: string; // as typed
  color?: Color;
  mine?: boolean; // without a name, the key's own games on this site
}

type Choose = (choice: PlayerChoice) => void;

const COLORS: [Color | undefined, string][] = [[undefined, 'Either'], ...SIDES];

export function usePlayerFilter(): [PlayerChoice, Choose, GameFilter] {
  const [choice, setChoice] = useState(() => recall<PlayerChoice>('explorer') ?? { name: '' });
  const choose: Choose = (next) => {
    setChoice(next);
    remember('explorer', next);
  };
  const player = choice.name.trim();
  return [choice, choose, player ? { player, color: choice.color } : {}];
}

interface Props {
  choice: PlayerChoice;
  onChange: Choose;
  placeholder?: string;
  isNameOnly?: boolean; // where the colour is given
  offersMine?: boolean;
}

export function PlayerFilter(props: Props): JSX.Element {
  const { choice, onChange, placeholder = 'All games', isNameOnly, offersMine } = props;
  const isMine = !!offersMine && !!choice.mine;
  const prefix = choice.name.trim();
  const { value } = useAnswer(() => call('library_players', { prefix }), [prefix]);
  const list = useId();
  return (
    <div class="player-filter">
      <label>
        Player
        <input
          type="text"
          list={list}
          placeholder={isMine ? 'You' : placeholder}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          value={choice.name}
          onInput={(event) => onChange({ ...choice, name: event.currentTarget.value })}
          onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
        />
      </label>
      <datalist id={list}>
        {value?.players.map(({ name, games }) => (
          <option key={name} value={name} label={`${name} (${games.toLocaleString()})`} />
        ))}
      </datalist>
      {offersMine && !prefix && (
        <Switch
          label="My games here"
          isOn={isMine}
          onChange={(mine) => onChange({ ...choice, mine })}
        />
      )}
      {(prefix || isMine) && !isNameOnly && (
        <Choice
          legend="Playing"
          options={COLORS}
          value={choice.color}
          onChange={(color) => onChange({ ...choice, color })}
        />
      )}
    </div>
  );
}
