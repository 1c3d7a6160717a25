import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { useSession, variantNamed } from '../api/session';
import type { Position, Variant } from '../api/types';
import { Board } from '../board/board';
import { useAnswer, useAttempt, useTitle } from '../common/hooks';
import { navigate } from '../common/router';
import { playMoveSound } from '../common/sound';
import { Choice, Failure } from '../common/widgets';
import { positionText } from '../common/wording';
import { LESSONS } from './lessons';
import type { Lesson } from './lessons';

const REPLY_MS = 450;
const pause = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, REPLY_MS));

function LessonCard({ lesson, variant }: { lesson: Lesson; variant: Variant }): JSX.Element {
  const { title, text, fen = variant.start, exercise } = lesson;
  const start = useAnswer(
    () => exercise && call('position', { variant: variant.name, fen }),
    [],
  ).value;
  const [reached, setReached] = useState<Position>();
  const [isBusy, setBusy] = useState(false);
  const moves = useRef<string[]>([]);
  const [failure, attempt, clearFailure] = useAttempt();
  const position = reached ?? start;

  const playOn = async (move: string): Promise<void> => {
    const next = await call('position', {
      variant: variant.name,
      fen,
      moves: [...moves.current, move],
    });
    moves.current.push(move);
    setReached(next);
    playMoveSound(next.last?.san ?? '');
    const [reply, other] = next.legal;
    if (next.side === 'black' && reply && !other && !exercise?.isSolved(next))
      await pause().then(() => playOn(reply.uci));
  };
  const whileBusy = (action: () => Promise<void>): Promise<void> => {
    setBusy(true);
    return attempt(action).then(() => setBusy(false));
  };
  const reset = (): void => {
    moves.current = [];
    setReached(undefined);
    clearFailure();
  };
  const demonstrate = async (): Promise<void> => {
    reset();
    for (const move of exercise?.solution.split(' ') ?? []) await pause().then(() => playOn(move));
  };

  const isSolved = !!reached && !!exercise?.isSolved(reached);
  const canMove = position?.side === 'white' && position.result === '*' && !isSolved;
  const verdict = isSolved
    ? 'Well done.'
    : reached && !canMove && !isBusy
      ? 'Not this way: try again.'
      : '';
  return (
    <section class="card lesson">
      <div class="stack">
        <h2>{title}</h2>
        <p>{text}</p>
        {exercise && (
          <>
            <p>
              <strong>{exercise.task}</strong>
            </p>
            <p class={isSolved ? 'solved' : 'quiet'} role="status">
              {verdict}{' '}
              {position &&
                (canMove || position.result !== '*') &&
                positionText(position, variant.series)}
            </p>
            <Failure text={failure} />
            <div class="actions">
              <button disabled={!reached || isBusy} onClick={reset}>
                Start again
              </button>
              <button disabled={isBusy} onClick={() => whileBusy(demonstrate)}>
                Show me
              </button>
            </div>
          </>
        )}
      </div>
      <Board
        fen={position?.fen ?? fen}
        position={position}
        orientation="white"
        lastMove={reached?.last?.uci}
        player={canMove ? 'white' : undefined}
        onMove={(uci) => (isBusy ? undefined : whileBusy(() => playOn(uci)))}
      />
    </section>
  );
}

export function LearnPage({ rest }: { rest: string }): JSX.Element {
  const variant = variantNamed(rest);
  const taught = useSession().variants.filter(({ name }) => LESSONS[name]);
  useTitle(`The rules of ${variant.title}`);
  return (
    <div class="learn stack">
      <h1>The rules of {variant.title}</h1>
      <Choice
        legend="Game"
        options={taught.map(({ name, title }) => [name, title])}
        value={variant.name}
        onChange={(name) => navigate(`/learn/${name}`)}
      />
      {LESSONS[variant.name]?.map((lesson) => (
        <LessonCard key={lesson.title} lesson={lesson} variant={variant} />
      ))}
      <a class="button primary" href={`/?variant=${variant.name}`}>
        Play {variant.title}
      </a>
      <small>
        Pieces by Colin M. L. Burnett, on the chessgroundx board. Tremolo is free software under the
        GNU GPL.
      </small>
    </div>
  );
}
