// The board and the panel on which the cards of a study or a proof are put.
import type { JSX } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import { movesLeft } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import type { Arrow } from '../board/overlay';
import { shapesOf } from '../board/shapes';
import type { Shape } from '../board/shapes';
import { useAttempt, useFlip, useShortcuts } from '../common/hooks';
import { fenFields } from '../common/notation';
import { useStore } from '../common/storage';
import { ExerciseStatus, Failure, MoveScroller } from '../common/widgets';
import { messageOf, sanOf, turnText } from '../common/wording';
import { textOf } from '../tree/comment';
import type { Node } from '../tree/tree';
import { moverOf, nodesTo, numberedText, turnTo } from '../tree/turns';
import { positionOf } from './ask';
import type { ExerciseProps } from './deck';
import { Round } from './round';
import type { Question } from './round';
import type { Card } from './schedule';

const RIGHT_PAUSE_MS = 600;
const TONES = { right: 'solved', wrong: 'failed', neither: '' };

const movesOf = (nodes: Node[]): string[] => nodes.map(({ uci }) => uci ?? '');

const commentsOf = (notes: Node[] = []): string[] =>
  notes.flatMap(({ preface, comment }) => [textOf(preface), textOf(comment)]).filter(Boolean);

// Those of the last position that has any.
const drawingOf = (notes: Node[] = []): Shape[] =>
  notes
    .map(({ comment, fen }) => shapesOf(comment, fenFields(fen).size))
    .findLast((shapes) => shapes.length > 0) ?? [];

const isAnnotated = (notes?: Node[]): boolean =>
  commentsOf(notes).length > 0 || drawingOf(notes).length > 0;

// In a series game: the opponent's last series, until the player begins their own.
function seriesArrows({ question, value: { stage, node } }: Round): Arrow[] {
  if (!variantNamed(question.tree.variant).series || stage === 'leading') return [];
  return node === question.node
    ? numberedArrows(movesOf(turnTo(node)), 'played', turnTo(node)[0]?.parent?.fen)
    : numberedArrows(movesOf(nodesTo(node, question.node)), 'draft', question.node.fen);
}

interface RoundProps {
  round: Round;
  play: (move: string) => Promise<boolean>;
}

function RoundBoard({ round, play }: RoundProps): JSX.Element {
  const { stage, node, judgement } = round.value;
  const notes = stage === 'asking' ? undefined : judgement?.notes;
  const shapes = useMemo(() => drawingOf(notes), [notes]);
  const player = moverOf(round.question.node);
  const bottom = useFlip(player);
  const { series } = variantNamed(round.question.tree.variant);
  const position = stage === 'asking' ? node.position : undefined;
  return (
    <Board
      fen={node.fen}
      position={position}
      orientation={bottom}
      player={position && player}
      lastMove={node.uci}
      arrows={seriesArrows(round)}
      shapes={shapes}
      movesLeft={series && position ? movesLeft(position) : undefined}
      onMove={play}
      onPress={() => round.skipLeadUp()}
    />
  );
}

// A headline and what follows from it.
function statusText({ question, value }: Round): [string, string | undefined] {
  const { stage, node, judgement, hint } = value;
  if (judgement) return [judgement.headline, judgement.detail];
  if (stage === 'judging') return [`Checking ${sanOf(nodesTo(node, question.node))}…`, ''];
  if (stage === 'leading' || !node.position) return ['…', ''];
  const { series } = variantNamed(question.tree.variant);
  return [`${turnText(node.position, series, 'Your move')}.`, hint ?? question.task];
}

function Controls({ round, onNext }: { round: Round; onNext?: () => void }): JSX.Element {
  const { question, value, isOpen } = round;
  const canUndo = value.stage === 'asking' && value.node !== question.node;
  const [undo, hint, show] = [() => round.undo(), () => round.hint(), () => round.showSolution()];
  useShortcuts({ u: undo, Backspace: undo, h: hint, s: show, j: onNext });
  return (
    <div class="controls">
      {variantNamed(question.tree.variant).series && (
        <button title="Undo (u)" data-repeats aria-disabled={!canUndo} onClick={undo}>
          Undo
        </button>
      )}
      <button title="Hint (h)" aria-disabled={!isOpen} onClick={hint}>
        Hint
      </button>
      <button title="Solution (s)" aria-disabled={!isOpen} onClick={show}>
        Solution
      </button>
      <button class={onNext && 'primary'} title="Next (j)" aria-disabled={!onNext} onClick={onNext}>
        Next
      </button>
    </div>
  );
}

// The comments and the line scroll together, so that a long one does not push the rest away.
function Notes({ round: { question, value } }: { round: Round }): JSX.Element {
  const line = numberedText(question.tree, nodesTo(value.node));
  const comments = commentsOf(value.judgement?.notes);
  return (
    <MoveScroller current={value}>
      {comments.map((text, index) => (
        <p key={index} class="comment">
          {text}
        </p>
      ))}
      <p class="quiet">
        {line}
        <span aria-current={comments.length === 0} />
      </p>
    </MoveScroller>
  );
}

function RoundView({ round, ...props }: ExerciseProps & { round: Round }): JSX.Element {
  const { stage, judgement } = useStore(round);
  const [failure, attempt, clearFailure] = useAttempt();
  const next = stage === 'right' || stage === 'shown' ? props.onNext : undefined;
  const play = (move: string): Promise<boolean> => attempt(() => round.play(move));
  useEffect(() => {
    clearFailure();
    if (stage !== 'right' || judgement?.detail || isAnnotated(judgement?.notes)) return;
    const timer = setTimeout(props.onNext, RIGHT_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [round, stage === 'right']);
  const { label, address } = round.question.source;
  return (
    <>
      <RoundBoard round={round} play={play} />
      <div class="panel card stack">
        {props.header}
        <Controls round={round} onNext={next} />
        <ExerciseStatus text={statusText(round)} tone={judgement && TONES[judgement.verdict]} />
        <Failure text={failure} />
        <Notes round={round} />
        <MoveInput onMove={play} onEmpty={next} />
        <small>
          <a href={address}>{label}</a>
        </small>
        {props.footer}
      </div>
    </>
  );
}

type QuestionProps = ExerciseProps & { questionOf: (card: Card) => Promise<Question> };

interface Loaded {
  round?: Round;
  onNext?: () => void; // of that round's showing, so that a late press cannot skip the next card
  failure?: string;
}

// The last round stays on the board until the next is ready.
export function QuestionExercise({ questionOf, ...props }: QuestionProps): JSX.Element {
  const [{ round, failure, onNext = props.onNext }, setLoaded] = useState<Loaded>({});
  const last = useRef<Round>();
  useEffect(() => {
    let isWanted = true;
    const begin = async (): Promise<void> => {
      const question = await questionOf(props.card);
      await positionOf(question.tree, question.node);
      if (!isWanted) return;
      last.current = new Round(question, props.onAnswer, last.current?.value.node.fen);
      setLoaded({ round: last.current, onNext: props.onNext });
    };
    begin().catch((error) => isWanted && setLoaded({ failure: messageOf(error) }));
    return () => {
      isWanted = false;
      last.current?.end();
    };
  }, [props.showing]);
  if (round) return <RoundView {...props} round={round} onNext={onNext} />;
  return (
    <div class="panel card stack">
      {props.header}
      <Failure text={failure} />
      {failure && <button onClick={onNext}>Skip this position</button>}
      {props.footer}
    </div>
  );
}
