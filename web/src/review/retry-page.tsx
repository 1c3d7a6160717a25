// The page of one Retry, with the ways to the game's next mistake and back to the board.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { useLoaded, useTitle } from '../common/hooks';
import { addressOf, queryValue, useKeptAddress } from '../common/router';
import { recall, remember } from '../common/storage';
import { namesOf } from '../common/use-draft';
import { PageFailure } from '../common/widgets';
import { exerciseOfAddress, gameOfAddress, queryMoves, retryAddress } from './address';
import type { Exercise } from './address';
import { Retry } from './retry';
import type { Effort } from './use-retry';

const QUEUE = 'retries';

// Notes the addresses of a game's retries, so that each of them can lead to the next.
export const queueRetries = (addresses: string[]): void => remember(QUEUE, addresses);

function boardAddress({ line, played }: Exercise): string {
  const { variant, fen, ten_series } = line;
  const moves = [...line.moves, ...namesOf(played)].join(' ');
  return addressOf('/analysis', { variant, fen, ten_series: ten_series?.toString(), moves });
}

function Page({ exercise }: { exercise: Exercise }): JSX.Element {
  const [game] = useState(gameOfAddress);
  const [queue] = useState(() => recall<string[]>(QUEUE) ?? []);
  const [effort, setEffort] = useState<Effort>(() => ({
    moves: queryMoves('tried'),
    hasSeenSolution: !!queryValue('seen'),
  }));
  const [isDone, setDone] = useState(false);
  const address = retryAddress(exercise, game);
  const tried = effort.moves.length > 0 ? `&tried=${effort.moves.join('+')}` : '';
  useKeptAddress(address + tried + (effort.hasSeenSolution ? '&seen=1' : ''));
  const index = queue.indexOf(address);
  const next = index < 0 ? undefined : queue[index + 1];
  return (
    <div class="table retry">
      <h1 class="unseen">Retry</h1>
      <Retry exercise={exercise} resumed={effort} onEffort={setEffort} onDone={() => setDone(true)}>
        <div class="actions onward">
          <a
            class={`button ${isDone && !next ? 'primary' : ''}`}
            href={game ?? boardAddress(exercise)}
          >
            Back to the board
          </a>
          {next && (
            <a class={`button ${isDone ? 'primary' : ''}`} href={next}>
              Next mistake
            </a>
          )}
        </div>
        {index >= 0 && (
          <small>
            Mistake {index + 1} of {queue.length}
          </small>
        )}
      </Retry>
    </div>
  );
}

export function RetryPage(): JSX.Element {
  useTitle('Retry');
  const { value: exercise, error } = useLoaded(exerciseOfAddress);
  return exercise ? <Page exercise={exercise} /> : <PageFailure text={error} />;
}
