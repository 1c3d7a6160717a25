// Small components of the pages for games and proofs.
import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { usePlayerFilter } from '../analysis/player-filter';
import { addressOf } from '../common/router';
import { pressesHaveStopped } from '../common/second-press';
import { remember } from '../common/storage';
import { gamesAddress } from './filter';
import type { Filter, GameQuery } from './filter';

// As in library.css.
export const isNarrow = (): boolean => matchMedia('(max-width: 760px)').matches;

export type Options = [value: string, label: string][];

interface SelectProps {
  label: string;
  options: Options;
  value?: string;
  isDisabled?: boolean;
  onChange: (value: string) => void;
}

export function Select(props: SelectProps): JSX.Element {
  const { label, options, value = '', isDisabled, onChange } = props;
  const id = useId();
  return (
    <div>
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        disabled={isDisabled}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

export function FilesButton(props: {
  children: ComponentChildren;
  onChoose: (files: File[]) => void;
}): JSX.Element {
  const take = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    props.onChoose([...(input.files ?? [])]);
    input.value = ''; // or choosing the same file again would be no change
  };
  return (
    <label class="button primary">
      {props.children}
      <input class="unseen" type="file" multiple onChange={take} />
    </label>
  );
}

// The filter goes along from the library to insight, and back.
export function GamesTabs({ path, filter }: { path: string; filter?: Filter }): JSX.Element {
  const link = (to: string, label: string): JSX.Element => (
    <a
      href={to ? gamesAddress(to, filter ?? {}) : '/games'}
      aria-current={to === path ? 'page' : undefined}
    >
      {label}
    </a>
  );
  return (
    <nav class="page-tabs" aria-label="Games">
      {link('', 'On this site')}
      {link('library', 'Library')}
      {link('insight', 'Insight')}
    </nav>
  );
}

type Turn = (() => void) | undefined;

export function Pager(props: { back: Turn; next: Turn; text: string }): JSX.Element | null {
  const { back, next, text } = props;
  if (!back && !next) return null;
  const turn = (step: Turn, { currentTarget }: JSX.TargetedEvent<HTMLElement>): void => {
    step?.();
    if (step) currentTarget.closest('section')?.scrollIntoView();
  };
  return (
    <div class="pager">
      <button aria-disabled={!back} onClick={(event) => turn(back, event)}>
        Previous
      </button>
      <small>{text}</small>
      <button aria-disabled={!next} onClick={(event) => turn(next, event)}>
        Next
      </button>
    </div>
  );
}

// For a list whose pages are found by the cursor that ends the one before.
export function CursorPager(props: {
  trail: string[];
  setTrail: (trail: string[]) => void;
  next?: string | null;
}): JSX.Element {
  const { trail, setTrail, next } = props;
  return (
    <Pager
      back={trail[0] ? () => setTrail(trail.slice(0, -1)) : undefined}
      next={next ? () => setTrail([...trail, next]) : undefined}
      text="The newest come first"
    />
  );
}

export async function isConfirmed(question: string): Promise<boolean> {
  await pressesHaveStopped();
  return confirm(question);
}

// The attributes of a link that opens the board's explorer at the query's position and player.
export function useExploring(query: GameQuery): { href: string; onClick: () => void } {
  const [, choose] = usePlayerFilter();
  const { player = '', color, variant, fen, moves } = query;
  return {
    href: addressOf('/analysis', { variant, fen, moves: moves?.join(' '), color }),
    onClick: () => {
      choose({ name: player, color });
      remember('panel', 'Explorer');
    },
  };
}
