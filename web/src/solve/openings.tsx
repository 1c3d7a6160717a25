// The refuted first moves and replies to 1. e3, as the site's proofs give them.
import type { JSX } from 'preact';
import { call } from '../api/connection';
import type { Color } from '../api/types';
import { useAnswer } from '../common/hooks';
import { addressOf } from '../common/router';
import { Failure } from '../common/widgets';
import { titleOf } from '../common/wording';
import { lengthText } from './wording';

interface Props {
  onExplore?: (moves: string[]) => void; // in place of opening another board
}

interface ListProps extends Props {
  heading: string;
  lead: string[];
  winner: Color;
}

function Refutations({ heading, lead, winner, onExplore }: ListProps): JSX.Element {
  const { value, error } = useAnswer(() => call('look_up', { moves: lead }), []);
  const refuted = value?.moves.filter(({ verdict }) => verdict === 'loss') ?? [];
  refuted.sort((a, b) => (a.proof_nodes ?? 0) - (b.proof_nodes ?? 0));
  return (
    <div>
      <h3>{heading}</h3>
      <Failure text={error} />
      <ul class="games">
        {refuted.map((move) => {
          const moves = [...lead, move.san].join(' ');
          const explore = (event: Event): void => {
            event.preventDefault();
            event.stopPropagation();
            onExplore?.([...lead, move.uci]);
          };
          return (
            <li key={move.uci}>
              <a href={addressOf('/solve', { moves })} onClick={onExplore && explore}>
                <strong>1. {moves}</strong>
                <small>
                  {titleOf(winner)} wins{lengthText(move)} · {move.proof_nodes?.toLocaleString()}{' '}
                  positions
                </small>
              </a>
              <a
                class="button"
                aria-label={`Train 1. ${moves}`}
                href={addressOf('/solve/train', { moves })}
              >
                Train
              </a>
              <a
                class="button"
                aria-label={`Drill 1. ${moves}`}
                href={addressOf('/drill', { moves, proof: '1' })}
              >
                Drill
              </a>
            </li>
          );
        })}
      </ul>
    </div>
  );
}

export function showOpenings(): void {
  const section = document.getElementById('openings');
  section?.scrollIntoView();
  section?.querySelector('a')?.focus({ preventScroll: true });
}

export function Openings(props: Props): JSX.Element {
  return (
    <section id="openings" class="stack" aria-label="Proved openings">
      <h2>Proved openings</h2>
      <p class="quiet">
        Mark Watkins proved in 2016 that 1. e3 wins. These smaller proofs are Tremolo's own: explore
        one, or play it out against the toughest defence.
      </p>
      <div class="openings">
        <Refutations {...props} heading="First moves that lose" lead={[]} winner="black" />
        <Refutations {...props} heading="Replies to 1. e3" lead={['e3']} winner="white" />
      </div>
    </section>
  );
}
