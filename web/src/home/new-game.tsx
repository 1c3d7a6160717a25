// The form that begins a game.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import { useSession, variantNamed } from '../api/session';
import type { Challenge, Control, Line, Opponent, Variant } from '../api/types';
import { useAttempt } from '../common/hooks';
import { NameField, saveName } from '../common/name-field';
import { navigate, queryValue } from '../common/router';
import { recall, remember } from '../common/storage';
import { Choice, Failure, Switch } from '../common/widgets';

const USUAL = { none: null, clock: { initial: 300, increment: 3 }, days: { days: 3 } };
const MINUTES = [0.5, 1, 2, 3, 5, 10, 15, 20, 30, 45, 60, 90, 180];
const INCREMENTS = [0, 1, 2, 3, 5, 10, 15, 20, 30, 60, 180];
const DAYS = [1, 2, 3, 5, 7, 10, 14];

interface AmountProps {
  label: string;
  amounts: number[];
  value: number;
  onChange: (value: number) => void;
}

function Amount({ label, amounts, value, onChange }: AmountProps): JSX.Element {
  return (
    <label class="grow">
      {label}
      <select value={value} onChange={(event) => onChange(Number(event.currentTarget.value))}>
        {amounts.map((amount) => (
          <option key={amount} value={amount}>
            {amount}
          </option>
        ))}
      </select>
    </label>
  );
}

function ControlPicker(props: {
  control: Control;
  onChange: (control: Control) => void;
}): JSX.Element {
  const { control, onChange } = props;
  const kind = !control ? 'none' : 'days' in control ? 'days' : 'clock';
  return (
    <>
      <Choice<keyof typeof USUAL>
        legend="Time"
        options={[
          ['none', 'No clock'],
          ['clock', 'Clock'],
          ['days', 'Days'],
        ]}
        value={kind}
        onChange={(chosen) => onChange(USUAL[chosen])}
      />
      {control && 'initial' in control && (
        <div class="row">
          <Amount
            label="Minutes each"
            amounts={MINUTES}
            value={control.initial / 60}
            onChange={(minutes) => onChange({ ...control, initial: 60 * minutes })}
          />
          <Amount
            label="Seconds added per move"
            amounts={INCREMENTS}
            value={control.increment}
            onChange={(increment) => onChange({ ...control, increment })}
          />
        </div>
      )}
      {control && 'days' in control && (
        <Amount
          label="Days for each turn"
          amounts={DAYS}
          value={control.days}
          onChange={(days) => onChange({ days })}
        />
      )}
    </>
  );
}

interface Setup extends Required<Pick<Challenge, 'variant' | 'color' | 'level' | 'control'>> {
  ten_series: boolean; // in the variants that have this rule
  addsTenSeries: boolean; // in those that lack it
}

type StartKind = 'usual' | 'antichess960' | 'fen';

const USUAL_SETUP: Setup = {
  variant: '',
  color: 'white',
  level: 2,
  control: null,
  ten_series: true,
  addsTenSeries: false,
};
const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8].map((level): [number, number] => [level, level]);
const COLORS: [Setup['color'], string][] = [
  ['white', 'White'],
  ['random', 'Random'],
  ['black', 'Black'],
];
const ANTICHESS960_COUNT = 960;
const BLURBS: Record<string, string> = {
  losing: 'You must capture, and win by losing everything.',
  tremendous: '16×16, in turns of 1, 2, 3, … moves.',
  italian: 'Growing turns; only the last move may check.',
  scottish: 'Growing turns; a check ends yours.',
};

interface Start {
  kind: StartKind;
  text: string;
}

const tenSeriesChoice = (variant: Variant): 'ten_series' | 'addsTenSeries' =>
  variant.ten_series ? 'ten_series' : 'addsTenSeries';

function startOf({ kind, text }: Start): Line {
  if (kind === 'antichess960') {
    return { antichess960: text ? Number(text) : Math.floor(Math.random() * ANTICHESS960_COUNT) };
  }
  return kind === 'fen' ? { fen: text } : {};
}

function StartPicker(props: {
  variant: Variant;
  start: Start;
  onChange: (start: Start) => void;
}): JSX.Element {
  const { variant, start, onChange } = props;
  const hasOwn = variant.name in useSession().profile.starts;
  const kinds: [StartKind, string][] = [
    ['usual', hasOwn ? 'My saved start' : 'Usual'],
    ['fen', 'Any position'],
  ];
  if (variant.antichess960) kinds.splice(1, 0, ['antichess960', 'Antichess960']);
  const type = (event: JSX.TargetedEvent<HTMLInputElement>): void =>
    onChange({ ...start, text: event.currentTarget.value });
  return (
    <>
      <Choice
        legend="Start"
        options={kinds}
        value={start.kind}
        onChange={(kind) => onChange({ kind, text: '' })}
      />
      {start.kind === 'antichess960' && (
        <input
          type="number"
          min={0}
          max={ANTICHESS960_COUNT - 1}
          aria-label="Antichess960 number"
          placeholder="0 to 959, or empty for any"
          value={start.text}
          onInput={type}
        />
      )}
      {start.kind === 'fen' && (
        <div class="row">
          <input
            class="grow"
            aria-label="FEN"
            placeholder="FEN"
            autocapitalize="off"
            autocorrect="off"
            spellcheck={false}
            value={start.text}
            onInput={type}
          />
          <a class="button" href={`/editor?variant=${variant.name}`}>
            Editor
          </a>
        </div>
      )}
    </>
  );
}

function VariantCards(props: { value: string; onChange: (name: string) => void }): JSX.Element {
  const cards = useSession().variants.map(({ name, title }): [string, JSX.Element] => [
    name,
    <>
      <strong>{title}</strong>
      <small>{BLURBS[name]}</small>
    </>,
  ]);
  return <Choice legend="Game" options={cards} isGrid {...props} />;
}

interface OpponentsProps {
  setup: Setup;
  start: Start;
  onLevel: (level: number) => void;
}

// Each button stands below the choice that it alone uses.
function Opponents({ setup, start, onLevel }: OpponentsProps): JSX.Element {
  const [failure, attempt] = useAttempt();
  const begin = async (opponent: Opponent): Promise<void> => {
    const { variant, color, level, control } = setup;
    const rules = variantNamed(variant);
    const ten_series = rules.series && setup[tenSeriesChoice(rules)];
    const challenge = { variant, color, level, control, ten_series, opponent };
    await saveName();
    const { game } = await call('create', { ...challenge, ...startOf(start) });
    remember('setup', setup);
    navigate(`/game/${game.id}`);
  };
  const button = (opponent: Opponent, label: string): JSX.Element => (
    <button
      class={opponent === 'engine' ? 'primary' : ''}
      onClick={() => attempt(() => begin(opponent))}
    >
      {label}
    </button>
  );
  return (
    <>
      <Failure text={failure} />
      <div class="opponents stack">
        <Choice legend="Computer level" options={LEVELS} value={setup.level} onChange={onLevel} />
        {button('engine', 'Play the computer')}
      </div>
      <div class="opponents stack">
        <NameField />
        <div class="actions">
          {button('friend', 'Invite a friend')}
          {button('anyone', 'Seek anyone')}
          {button('same-screen', 'Share this screen')}
        </div>
      </div>
    </>
  );
}

export function NewGame(): JSX.Element {
  const [setup, setSetup] = useState<Setup>(() => {
    const saved = { ...USUAL_SETUP, ...recall<Setup>('setup') };
    return { ...saved, variant: variantNamed(queryValue('variant') ?? saved.variant).name };
  });
  const fen = queryValue('fen');
  const [start, setStart] = useState<Start>({ kind: fen ? 'fen' : 'usual', text: fen ?? '' });
  const variant = variantNamed(setup.variant);
  const change = (changes: Partial<Setup>): void => setSetup({ ...setup, ...changes });
  const changeVariant = (name: string): void => {
    change({ variant: name });
    setStart({ kind: 'usual', text: '' });
  };
  return (
    <section class="card stack new-game" aria-label="New game">
      <VariantCards value={setup.variant} onChange={changeVariant} />
      <Choice
        legend="Your colour"
        options={COLORS}
        value={setup.color}
        onChange={(color) => change({ color })}
      />
      <ControlPicker control={setup.control} onChange={(control) => change({ control })} />
      <StartPicker variant={variant} start={start} onChange={setStart} />
      {variant.series && (
        <Switch
          label={`Ten series without a capture${variant.start.includes('P') ? ' or pawn move' : ''} are a draw`}
          isOn={setup[tenSeriesChoice(variant)]}
          onChange={(isOn) => change({ [tenSeriesChoice(variant)]: isOn })}
        />
      )}
      <Opponents setup={setup} start={start} onLevel={(level) => change({ level })} />
    </section>
  );
}
