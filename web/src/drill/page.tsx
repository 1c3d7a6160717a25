// The drill page: a sitting of the drill that the address names, or else the list of drills.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useLoaded, useTitle } from '../common/hooks';
import { navigate } from '../common/router';
import { useStore } from '../common/storage';
import { Failure, PageFailure } from '../common/widgets';
import { counted } from '../common/wording';
import type { Deck } from './deck';
import { namesDrill, openDeck } from './open';
import { Overview } from './overview';
import { Sitting } from './sitting';
import { CountsLine, SavingFailure, nextDueText, useCounts } from './widgets';

function Header({ sitting }: { sitting: Sitting }): JSX.Element {
  const { deck, value } = sitting;
  const { queue, outcomes, cardState } = value;
  const done = outcomes.filter(({ id }) => !queue.some((card) => card?.id === id)).length;
  return (
    <div class="sitting">
      <h1>{deck.title}</h1>
      <progress aria-label="This sitting" max={done + queue.length} value={done} />
      <small>
        <CountsLine deck={deck} counts={useCounts(deck)} />
        <span>
          {queue.length} left {cardState === 'new' && <span class="tag">New</span>}
        </span>
      </small>
    </div>
  );
}

function Footer({ sitting }: { sitting: Sitting }): JSX.Element {
  const { Options } = sitting.deck;
  return (
    <>
      <SavingFailure />
      <div class="drill-options">
        <Options />
        <button onClick={() => sitting.finish()}>End the sitting</button>
      </div>
    </>
  );
}

function Outcomes({ sitting }: { sitting: Sitting }): JSX.Element {
  const { outcomes } = sitting.value;
  const missed = outcomes.filter(({ isRight }) => !isRight);
  return (
    <>
      <p class="status" role="status">
        The sitting is over: {outcomes.length - missed.length} of{' '}
        {counted(outcomes.length, 'position')} right at the first try.
      </p>
      {missed.length > 0 && <h2>Missed</h2>}
      {missed.length > 0 && (
        <ul class="missed" aria-label="Missed">
          {missed.map(({ id, label }) => (
            <li key={id}>{label}</li>
          ))}
        </ul>
      )}
    </>
  );
}

function Summary({ sitting }: { sitting: Sitting }): JSX.Element {
  const { deck, value } = sitting;
  const counts = useCounts(deck);
  const hasCards = counts.due + counts.new > 0;
  const hasWork = hasCards || deck.hasMore;
  // A deck that has read only some of its cards reads more when it is opened again.
  const goOn = (): void =>
    hasWork && !hasCards && !deck.meetCard ? navigate(location.href) : sitting.begin(!hasWork);
  const idle = counts.learnt > 0 ? 'Nothing is due.' : deck.whenEmpty;
  return (
    <section class="card stack">
      <h1>{deck.title}</h1>
      {value.outcomes.length > 0 ? (
        <Outcomes sitting={sitting} />
      ) : (
        !hasWork && !value.failure && <p class="status">{idle}</p>
      )}
      <Failure text={value.failure} />
      <p>
        <CountsLine deck={deck} counts={counts} />. {nextDueText(counts)}
      </p>
      <SavingFailure />
      <div class="actions">
        {(hasWork || counts.learnt > 0) && (
          <button class={hasWork ? 'primary' : ''} onClick={goOn}>
            {hasWork ? 'Another sitting' : 'Practise ahead'}
          </button>
        )}
        <a class="button" href="/drill">
          All drills
        </a>
      </div>
      <div class="drill-options">
        <deck.Options />
      </div>
    </section>
  );
}

function Drill(props: { deck: Deck }): JSX.Element {
  const [sitting] = useState(() => new Sitting(props.deck));
  useTitle(sitting.deck.title);
  const { card, showing, isOver } = useStore(sitting);
  const { Exercise, Report } = sitting.deck;
  return (
    <div class={isOver ? 'narrow stack drill' : 'table study drill'}>
      {card ? (
        <Exercise
          card={card}
          showing={showing}
          onAnswer={(isRight, label) => sitting.answer(isRight, label)}
          onNext={() => sitting.next(showing)}
          header={<Header sitting={sitting} />}
          footer={<Footer sitting={sitting} />}
        />
      ) : (
        isOver && <Summary sitting={sitting} />
      )}
      {Report && (
        <section class="card below">
          <Report />
        </section>
      )}
    </div>
  );
}

function OpenedDrill({ query }: { query: URLSearchParams }): JSX.Element {
  const { value: deck, error } = useLoaded(() => openDeck(query));
  return deck ? <Drill deck={deck} /> : <PageFailure text={error} />;
}

export function DrillPage(): JSX.Element {
  const query = new URLSearchParams(location.search);
  return namesDrill(query) ? <OpenedDrill query={query} /> : <Overview />;
}
