// Starts, follows and stops the review of a player's games, which the server does by itself.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { Insight } from '../api/insight';
import { useAttempt } from '../common/hooks';
import { Failure } from '../common/widgets';
import { counted } from '../common/wording';
import type { GameQuery } from './filter';

const POLL_MS = 2000;
const FIRST_GAMES = 100;

export interface ReviewQueue {
  queued: number;
  setQueued: (queued: number) => void;
}

// Another tab may start a review, so an empty queue is watched too.
export function useReviewQueue(): ReviewQueue {
  const [queued, setQueued] = useState(0);
  useEffect(() => {
    const poll = (): void => {
      if (document.hidden) return;
      call('reviews_queued', {}).then(
        (answer) => setQueued(answer.queued),
        () => undefined, // the next poll mends it
      );
    };
    poll();
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, []);
  return { queued, setQueued };
}

function marksText({ thrown_wins, blunders, mistakes, inaccuracies }: Insight): string {
  return [
    counted(blunders, 'blunder') + (thrown_wins ? ` (${counted(thrown_wins, 'thrown win')})` : ''),
    counted(mistakes, 'mistake'),
    inaccuracies === 1 ? '1 inaccuracy' : `${inaccuracies.toLocaleString()} inaccuracies`,
  ].join(' · ');
}

export function Reviewing(
  props: ReviewQueue & { insight: Insight; query: GameQuery },
): JSX.Element {
  const { insight, query, queued, setQueued } = props;
  const { games, reviewed } = insight;
  const left = games - reviewed;
  const [failure, attempt] = useAttempt();
  const start = (count?: number) => () =>
    attempt(async () => setQueued((await call('reviews_start', { ...query, count })).queued));
  const stop = (): Promise<boolean> =>
    attempt(async () => setQueued((await call('reviews_stop', {})).queued));
  return (
    <div class="stack reviewing">
      <p>
        <strong>
          {reviewed.toLocaleString()} of {counted(games, 'game')} reviewed
        </strong>
      </p>
      {reviewed > 0 && <p>{marksText(insight)}</p>}
      {queued > 0 && <progress aria-label="Review" value={reviewed} max={reviewed + queued} />}
      {(queued > 0 || left > 0) && (
        <div class="heading">
          <small class="grow">
            {queued > 0
              ? `Reviewing, with ${counted(queued, 'game')} to go. It goes on if you close this page.`
              : 'A review finds the mistakes, and takes a few seconds a game.'}
          </small>
          {queued > 0 && <button onClick={stop}>Stop reviewing</button>}
          {queued === 0 && left > FIRST_GAMES && (
            <button class="primary" onClick={start(FIRST_GAMES)}>
              Review the {reviewed > 0 ? 'next' : 'newest'} {FIRST_GAMES}
            </button>
          )}
          {queued === 0 && (
            <button class={left > FIRST_GAMES ? '' : 'primary'} onClick={start()}>
              Review {left > 1 ? `all ${left.toLocaleString()}` : '1 game'}
            </button>
          )}
        </div>
      )}
      <Failure text={failure} />
    </div>
  );
}
