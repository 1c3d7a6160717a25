// The player's drills with what is due in each, and the ways to begin another.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { PlayerFilter, usePlayerFilter } from '../analysis/player-filter';
import { call } from '../api/connection';
import type { DrillSummary } from '../api/drill';
import { useAnswer, useAttempt, useLoaded, useTitle } from '../common/hooks';
import { addressOf, navigate } from '../common/router';
import { Failure } from '../common/widgets';
import { counted, titleOf } from '../common/wording';
import { Openings } from '../solve/openings';
import type { Deck } from './deck';
import { openDeck } from './open';
import { loadProgress, removeDrill } from './progress';
import { CountsLine, SavingFailure, nextDueText, useCounts } from './widgets';

// One at a time, so that many drills do not run into the server's limit on requests.
let opening: Promise<unknown> = Promise.resolve();

function openInTurn(drill: string): Promise<Deck> {
  const deck = opening.then(() => openDeck(new URLSearchParams(drill)));
  opening = deck.catch(() => undefined);
  return deck;
}

function Standing({ deck }: { deck: Deck }): JSX.Element {
  const counts = useCounts(deck);
  return (
    <small>
      <CountsLine deck={deck} counts={counts} />. {nextDueText(counts)}
    </small>
  );
}

function RemoveButton({ title, onRemove }: { title: string; onRemove: () => void }): JSX.Element {
  const [isAsking, setAsking] = useState(false);
  return (
    <button
      class={isAsking ? 'danger' : ''}
      aria-label={`${isAsking ? 'Forget all progress in' : 'Remove'} ${title}`}
      onClick={isAsking ? onRemove : () => setAsking(true)}
      onBlur={() => setAsking(false)}
    >
      {isAsking ? 'Forget progress?' : 'Remove'}
    </button>
  );
}

function DrillRow(props: { summary: DrillSummary; onRemoved: () => void }): JSX.Element {
  const { drill } = props.summary;
  const { value: deck, error } = useLoaded(() => openInTurn(drill));
  const [failure, attempt] = useAttempt();
  const [showsReport, setShowsReport] = useState(false);
  const title = deck?.title ?? props.summary.title;
  const remove = (): void => void attempt(() => removeDrill(drill).then(props.onRemoved));
  return (
    <li>
      <a href={`/drill?${drill}`}>
        <strong>{title}</strong>
        {deck ? <Standing deck={deck} /> : <small>{error ?? 'Counting…'}</small>}
      </a>
      <a class="button primary" href={`/drill?${drill}`} aria-label={`Drill ${title}`}>
        Drill
      </a>
      <RemoveButton title={title} onRemove={remove} />
      <Failure text={failure} />
      {deck?.Report && (
        <details onToggle={(event) => setShowsReport(event.currentTarget.open)}>
          <summary>Your games and the proofs against this repertoire</summary>
          {showsReport && <deck.Report />}
        </details>
      )}
    </li>
  );
}

function OwnDrills(): JSX.Element {
  const [removals, setRemovals] = useState<string[]>([]);
  const { value, error } = useLoaded(loadProgress);
  const drills = value?.drills.filter(({ drill }) => !removals.includes(drill));
  return (
    <section class="card stack">
      <h1>Your drills</h1>
      <Failure text={error} />
      <SavingFailure />
      {drills?.length === 0 && (
        <p class="quiet">
          None yet. Begin with a study, a proof or your mistakes. What you answer comes back just
          before you would forget it, and what you miss comes back at once.
        </p>
      )}
      <ul class="games drills">
        {drills?.map((summary) => (
          <DrillRow
            key={summary.drill}
            summary={summary}
            onRemoved={() => setRemovals((old) => [...old, summary.drill])}
          />
        ))}
      </ul>
    </section>
  );
}

function Studies(): JSX.Element {
  const { value, error } = useAnswer(() => call('studies', {}), []);
  return (
    <section class="card stack">
      <h2>Drill a study</h2>
      <Failure text={error} />
      {value?.studies.length === 0 && (
        <p class="quiet">
          You have none yet. <a href="/studies">Make or import one.</a>
        </p>
      )}
      <ul class="games">
        {value?.studies.map(({ id, name, chapter_count }) => (
          <li key={id}>
            <a href={`/study/${id}`}>
              <strong>{name}</strong>
              <small>{counted(chapter_count, 'chapter')}</small>
            </a>
            {(['white', 'black'] as const).map((color) => (
              <a
                key={color}
                class="button"
                aria-label={`${name} as ${titleOf(color)}`}
                href={addressOf('/drill', { study: id, color })}
              >
                {titleOf(color)}
              </a>
            ))}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Mistakes(): JSX.Element {
  const [choice, choose, { player, color }] = usePlayerFilter();
  const begin = (event: Event): void => {
    event.preventDefault();
    navigate(addressOf('/drill', player ? { mistakes: player, color } : { mine: '1' }));
  };
  return (
    <form class="card stack" onSubmit={begin}>
      <h2>Drill your mistakes</h2>
      <PlayerFilter choice={choice} onChange={choose} placeholder="Your name in your games" />
      <button>{player ? 'Drill the mistakes' : 'Drill those of your games on this site'}</button>
    </form>
  );
}

export function Overview(): JSX.Element {
  useTitle('Drill');
  return (
    <div class="columns">
      <div class="stack">
        <OwnDrills />
        <Studies />
        <Mistakes />
      </div>
      <div class="card">
        <Openings />
      </div>
    </div>
  );
}
