// What several of the drill's views show.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LibraryGame } from '../api/library';
import type { Color } from '../api/types';
import { addressOf, navigate } from '../common/router';
import { useStore } from '../common/storage';
import { Choice, Failure } from '../common/widgets';
import type { Deck } from './deck';
import { savingFailure } from './progress';
import type { Counts } from './schedule';

const RECOUNT_MS = 15_000;

export const colorNamed = (name: string | null): Color | undefined =>
  name === 'white' || name === 'black' ? name : undefined;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;

export function ColorChoice(props: { query: Deck['query']; offersBoth?: boolean }): JSX.Element {
  const { query, offersBoth } = props;
  const options: [string, string][] = [
    ['white', 'White'],
    ['black', 'Black'],
  ];
  return (
    <Choice
      legend="Play as"
      options={offersBoth ? [['', 'Both'], ...options] : options}
      value={query.color ?? ''}
      onChange={(color) => navigate(addressOf('/drill', { ...query, color }))}
    />
  );
}

interface GameLinkProps {
  game: LibraryGame;
  ply?: number;
  color: Color; // at the bottom
}

export function GameLink({ game, ply, color }: GameLinkProps): JSX.Element {
  const { id, white, black, result, date } = game;
  const bottom = color === 'black' ? color : undefined;
  return (
    <a href={addressOf('/analysis', { library: String(id), ply: ply?.toString(), color: bottom })}>
      <bdi>{white}</bdi> – <bdi>{black}</bdi>, {result.replaceAll('1/2', '½')}
      {date && `, ${date}`}
    </a>
  );
}

export function SavingFailure(): JSX.Element {
  const failure = useStore(savingFailure);
  return <Failure text={failure && `Your progress waits in this browser, as ${failure}.`} />;
}

// Cards fall due while a page stands open.
export function useCounts({ schedule, cards }: Deck): Counts {
  const [, redraw] = useState({});
  useEffect(() => {
    const timer = setInterval(() => redraw({}), RECOUNT_MS);
    return () => clearInterval(timer);
  }, []);
  return schedule.count(cards());
}

export function nextDueText({ due, nextDue }: Counts): string {
  if (due > 0 || nextDue === undefined) return '';
  const minutes = Math.max(1, Math.round((nextDue - Date.now()) / 60_000));
  const hours = Math.round(minutes / 60);
  const days = counted(Math.round(hours / 24), 'day');
  const wait =
    hours >= 24 ? days : minutes >= 60 ? counted(hours, 'hour') : counted(minutes, 'minute');
  return `The next is due in ${wait}.`;
}

export function CountsLine({ deck, counts }: { deck: Deck; counts: Counts }): JSX.Element {
  const fresh = !deck.hasMore ? counts.new : counts.new > 0 ? `${counts.new}+` : 'more';
  return (
    <span class="counts">
      <span class={counts.due > 0 ? 'due' : ''}>{counts.due} due</span> · <span>{fresh} new</span> ·{' '}
      <span class={counts.learnt > 0 ? 'solved' : ''}>{counts.learnt} learnt</span>
    </span>
  );
}
