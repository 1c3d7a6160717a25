import type { JSX } from 'preact';
import { variantNamed } from '../api/session';
import type { Variant } from '../api/types';
import { Board } from '../board/board';
import { useTitle } from '../common/hooks';
import { Failure, VariantChoice } from '../common/widgets';
import { positionText } from '../common/wording';
import { usePractice } from './lesson';
import type { Lesson, Practice } from './lesson';
import { LOSING } from './losing';
import { ITALIAN, SCOTTISH } from './progressive';
import { TREMENDOUS } from './tremendous';

const LESSONS: Record<string, Lesson[]> = {
  losing: LOSING,
  tremendous: TREMENDOUS,
  italian: ITALIAN,
  scottish: SCOTTISH,
};

function Task({
  task,
  practice,
  isSeries,
}: {
  task: string;
  practice: Practice;
  isSeries: boolean;
}): JSX.Element {
  const { position, isSolved, canMove, isBusy } = practice;
  const hasFailed = position?.last && !canMove && !isBusy;
  return (
    <>
      <strong>{task}</strong>
      <p class={isSolved ? 'solved' : 'quiet'} role="status">
        {isSolved ? 'Well done. ' : hasFailed && 'Not this way: try again. '}
        {position && (canMove || position.result !== '*') && positionText(position, isSeries)}
      </p>
      <Failure text={practice.failure} />
      <div class="actions">
        <button disabled={!position?.last || isBusy} onClick={practice.reset}>
          Start again
        </button>
        <button disabled={isBusy} onClick={practice.demonstrate}>
          Show me
        </button>
      </div>
    </>
  );
}

function LessonCard({ lesson, variant }: { lesson: Lesson; variant: Variant }): JSX.Element {
  const { title, text, fen = variant.start, exercise } = lesson;
  const practice = usePractice({ variant: variant.name, fen }, exercise);
  const { position } = practice;
  return (
    <section class="card lesson">
      <div class="stack">
        <h2>{title}</h2>
        <p>{text}</p>
        {exercise && <Task task={exercise.task} practice={practice} isSeries={variant.series} />}
      </div>
      <Board
        fen={position?.fen ?? fen}
        position={position}
        orientation="white"
        lastMove={position?.last?.uci}
        player={practice.canMove ? 'white' : undefined}
        onMove={practice.play}
      />
    </section>
  );
}

export function LearnPage({ rest }: { rest: string }): JSX.Element {
  const variant = variantNamed(rest);
  useTitle(`The rules of ${variant.title}`);
  return (
    <div class="narrow stack">
      <h1>The rules of {variant.title}</h1>
      <VariantChoice value={variant.name} address="/learn/" />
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
