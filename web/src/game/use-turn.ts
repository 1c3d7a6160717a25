// The player's own turn: a move that is sent at once, or a series that is drafted first.
import { useLayoutEffect } from 'preact/hooks';
import { Refusal, callPatiently, link } from '../api/connection';
import type { GameView } from '../api/types';
import { useAttempt, useLatest, useOnlyMove } from '../common/hooks';
import type { Attempt } from '../common/hooks';
import { useStore } from '../common/storage';
import type { Draft } from '../common/use-draft';
import { useMateWarning } from './mate-warning';
import type { MateWarning } from './mate-warning';
import type { Scene } from './use-scene';

export interface Turn {
  isOwn: boolean;
  failure: string;
  warning: MateWarning;
  attempt: Attempt;
  play: (text: string) => Promise<boolean>;
  undo: () => void;
  takeBack: () => void;
  submit: () => void;
}

const CONFLICT = 409;

// A turn waits out a break in the connection. If it had arrived and only the reply was lost, the
// server knows it by its ply, and the refusal is no news.
async function sendTurn(game: string, ply: number, moves: string[]): Promise<void> {
  const { opened } = link.value;
  try {
    await callPatiently('move', { game, ply, moves });
  } catch (error) {
    const isRepeated = error instanceof Refusal && error.status === CONFLICT;
    if (!isRepeated || link.value.opened === opened) throw error;
  }
}

export function useTurn(
  { game, you }: GameView,
  draft: Draft,
  scene: Scene,
  isSeries: boolean,
): Turn {
  const ply = useLatest(game.moves.length);
  const isOwn = game.status === 'playing' && you.includes(game.position.side);
  const [failure, attempt, clearFailure] = useAttempt();
  useLayoutEffect(clearFailure, [ply.current, useStore(link).opened]);
  const warning = useMateWarning(game, draft);
  const send = (moves: string[]): Promise<void> => sendTurn(game.id, ply.current, moves);
  const addToDraft = async (text: string): Promise<void> => {
    if (!isOwn) throw new Error('It is not your turn.');
    await draft.add(text);
  };
  const play = (text: string): Promise<boolean> => {
    scene.show(Infinity);
    return attempt(() => (isSeries ? addToDraft(text) : send([text])));
  };
  useOnlyMove(isOwn && !draft.isComplete && scene.isPresent ? draft.position : undefined, play);
  const submit = async (): Promise<void> => {
    if (await warning.allowsSubmit()) await draft.submit(send);
  };
  return {
    isOwn,
    failure,
    warning,
    attempt,
    play,
    undo: () => {
      scene.show(Infinity);
      void attempt(draft.undo);
    },
    takeBack: () => void attempt(draft.clear),
    submit: () => void (draft.isComplete && attempt(submit)),
  };
}
