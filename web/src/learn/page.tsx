import type { JSX } from 'preact';
import { variantNamed } from '../api/session';
import type { Variant } from '../api/types';
import { Board } from '../board/board';
import { useTitle } from '../common/hooks';
import { VariantChoice } from '../common/widgets';
import { positionText, sanOf } from '../common/wording';
import type { Exercise, Lesson } from './lesson';
import { LOSING } from './losing';
import { ITALIAN, SCOTTISH } from './progressive';
import { TREMENDOUS } from './tremendous';
import { usePractice } from './use-practice';
import type { Practice } from './use-practice';

const LESSONS: Record<string, Lesson[]> = {
  losing: LOSING,
  tremendous: TREMENDOUS,
  italian: ITALIAN,
  scottish: SCOTTISH,
};

function standingText(practice: Practice, exercise: Exercise, isSeries: boolean): string {
  const { position, moves, stage, isShown } = practice;
  if (!position) return '';
  const standing = `${positionText(position, isSeries)}.`;
  if (stage === 'failed') return `${sanOf(moves)} fails: ${exercise.whyNot?.(position)}.`;
  if (stage !== 'solved') return standing;
  const ending = position.result === '*' ? '' : standing;
  return `${isShown ? 'A solution' : 'Well done'}: ${sanOf(moves)}. ${exercise.moral ?? ''} ${ending}`;
}

interface ProgressProps {
  exercise: Exercise;
  practice: Practice;
  isSeries: boolean;
}

// On a phone it is below the board, which must not move when the text grows.
function Progress({ exercise, practice, isSeries }: ProgressProps): JSX.Element {
  const { stage, refusal, reset, demonstrate } = practice;
  return (
    <div class="practice stack">
      <p class={refusal ? 'failed' : stage} role="status">
        {refusal || standingText(practice, exercise, isSeries)}
      </p>
      <div class="controls">
        <button class={stage === 'failed' ? 'primary' : ''} aria-disabled={!reset} onClick={reset}>
          Start again
        </button>
        <button onClick={demonstrate}>Show me</button>
      </div>
    </div>
  );
}

function LessonCard({ lesson, variant }: { lesson: Lesson; variant: Variant }): JSX.Element {
  const { title, text, fen = variant.start, exercise } = lesson;
  const practice = usePractice({ variant: variant.name, fen }, exercise);
  const { position, stage, isShown } = practice;
  return (
    <section class="card lesson">
      <div class="stack">
        <h2>{title}</h2>
        <p>{text}</p>
        {exercise && <strong>{exercise.task}</strong>}
      </div>
      <Board
        fen={position?.fen ?? fen}
        position={position}
        orientation="white"
        lastMove={position?.last?.uci}
        player={position && stage === 'own' && !isShown ? 'white' : undefined}
        onMove={practice.play}
      />
      {exercise && <Progress exercise={exercise} practice={practice} isSeries={variant.series} />}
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
