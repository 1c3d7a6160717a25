// What several of the drill's views show.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { addressOf, navigate } from '../common/router';
import { useStore } from '../common/storage';
import { Choice, Failure, SIDES } from '../common/widgets';
import { counted } from '../common/wording';
import type { Deck } from './deck';
import { savingFailure } from './progress';
import type { Counts } from './schedule';

const RECOUNT_MS = 15_000;

export function ColorChoice(props: { query: Deck['query']; offersBoth?: boolean }): JSX.Element {
  const { query, offersBoth } = props;
  return (
    <Choice<string>
      legend="Play as"
      options={offersBoth ? [['', 'Both'], ...SIDES] : SIDES}
      value={query.color ?? ''}
      onChange={(color) => navigate(addressOf('/drill', { ...query, color }))}
    />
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
