// The drill of a player's mistakes, as the reviews of the library's games found them. A card is a
// position, however many games went wrong there.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { callPatiently } from '../api/connection';
import type { Mistake } from '../api/insight';
import type { Calls } from '../api/types';
import { GameLink } from '../common/game-link';
import { useShortcuts } from '../common/hooks';
import { colorNamed, fenFields } from '../common/notation';
import { addressOf, navigate } from '../common/router';
import { Switch } from '../common/widgets';
import { sanOf } from '../common/wording';
import { Retry } from '../review/retry';
import { drillName, positionId } from './deck';
import type { Deck, ExerciseProps } from './deck';
import { loadAnswers } from './progress';
import { Schedule } from './schedule';
import { ColorChoice } from './widgets';

// Older mistakes are read only until there are this many new cards, and all that were answered.
const ENOUGH_NEW_CARDS = 100;

function labelOf({ game, fen, played }: Mistake): string {
  return `${game.white} – ${game.black}: ${sanOf(played)} at move ${fenFields(fen).number}`;
}

function MistakeExercise(props: ExerciseProps & { mistake: Mistake }): JSX.Element {
  const { mistake, onAnswer, onNext, header, footer } = props;
  const [isDone, setDone] = useState(false);
  useShortcuts({ j: onNext });
  const finish = (isFirstTry: boolean): void => {
    setDone(true);
    if (isFirstTry) onAnswer(true, labelOf(mistake));
  };
  return (
    <Retry
      exercise={mistake}
      header={header}
      onDone={finish}
      onMiss={() => onAnswer(false, labelOf(mistake))}
    >
      <button class={isDone ? 'primary' : ''} title="Next (j)" onClick={onNext}>
        {isDone ? 'Next' : 'Skip'}
      </button>
      <small class="grow">
        From <GameLink game={mistake.game} ply={mistake.ply} color={fenFields(mistake.fen).side} />
      </small>
      {footer}
    </Retry>
  );
}

function MistakeOptions({ query }: { query: Deck['query'] }): JSX.Element {
  const choose = (isOn: boolean): void =>
    navigate(addressOf('/drill', { ...query, thrown_wins: isOn ? '1' : undefined }));
  return (
    <>
      <ColorChoice query={query} offersBoth />
      <Switch label="Only thrown wins" isOn={!!query.thrown_wins} onChange={choose} />
    </>
  );
}

async function loadMistakes(
  filter: Calls['mistakes'][0],
  schedule: Schedule,
): Promise<{ mistakes: Map<string, Mistake>; hasMore: boolean }> {
  const mistakes = new Map<string, Mistake>();
  const missing = new Set(schedule.answeredCards().map(({ id }) => id));
  let [fresh, from]: [number, string | undefined] = [0, undefined];
  do {
    const page: Calls['mistakes'][1] = await callPatiently('mistakes', { ...filter, from });
    for (const mistake of page.mistakes) {
      const id = positionId(mistake.game.variant, mistake.fen);
      missing.delete(id);
      if (mistakes.has(id) || (mistake.better.length === 0 && !mistake.throws_win)) continue;
      mistakes.set(id, mistake);
      if (schedule.stateOf(id) === 'new') fresh++;
    }
    from = page.next ?? undefined;
  } while (from && (missing.size > 0 || fresh < ENOUGH_NEW_CARDS));
  return { mistakes, hasMore: !!from };
}

// Progress is kept for the player, so the colours and the thrown wins share it with the whole.
// Without a name, the games are those that the key has played on this site.
export async function openMistakes(given: URLSearchParams): Promise<Deck> {
  const player = given.get('mistakes')?.trim() || undefined;
  const color = colorNamed(given.get('color'));
  const thrown_wins = given.get('thrown_wins') || undefined;
  const query = { mistakes: player, mine: player ? undefined : '1', color, thrown_wins };
  const name = drillName(player ? { mistakes: player.toLowerCase() } : { mine: '1' });
  const schedule = new Schedule(await loadAnswers(name));
  const filter = { player, mine: !player, color, thrown_wins: !!thrown_wins };
  const { mistakes, hasMore } = await loadMistakes(filter, schedule);
  const [first] = mistakes.values();
  const spelling = first?.game[fenFields(first.fen).side] ?? player;
  return {
    ...{ name, query, schedule, hasMore },
    title: player ? `The mistakes of ${spelling}` : 'Your mistakes on this site',
    whenEmpty: (
      <>
        No such mistake has been found. <a href="/games/library">Import games</a>, and{' '}
        <a href={addressOf('/games/insight', { player, mine: query.mine })}>have them reviewed</a>.
      </>
    ),
    cards: () => [...mistakes.keys()].map((id) => ({ id })),
    Exercise: (props) => (
      <MistakeExercise
        {...props}
        key={props.showing}
        mistake={mistakes.get(props.card.id) as Mistake}
      />
    ),
    Options: () => <MistakeOptions query={query} />,
  };
}
