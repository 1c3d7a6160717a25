// The player's own turn: a move that is sent at once, or a series that is drafted first.
import { useLayoutEffect, useState } from 'preact/hooks';
import { Refusal, callPatiently, link } from '../api/connection';
import type { Game, GameView } from '../api/types';
import { useAttempt, useLatest, useOnlyMove } from '../common/hooks';
import type { Attempt } from '../common/hooks';
import { useStore } from '../common/storage';
import type { Draft } from '../common/use-draft';
import { useMateWarning } from './mate-warning';
import type { MateWarning } from './mate-warning';
import type { Scene } from './use-scene';

export interface Turn {
  isOwn: boolean;
  isSending: boolean;
  failure: string;
  warning: MateWarning;
  attempt: Attempt;
  play: (text: string) => Promise<boolean>;
  undo: () => void;
  takeBack: () => void;
  submit: () => void;
}

// A turn waits out a break in the connection. If it had arrived and only the reply was lost, the
// server refuses it for its ply, which is no news. Any other refusal is.
async function sendTurn(game: Game, moves: string[]): Promise<void> {
  const { opened } = link.value;
  try {
    await callPatiently('move', { game: game.id, ply: game.moves.length, fen: game.fen, moves });
  } catch (error) {
    const isRepeated = error instanceof Refusal && error.message.startsWith('ply: ');
    if (!isRepeated || link.value.opened === opened) throw error;
  }
}

export function useTurn(
  { game, you }: GameView,
  draft: Draft,
  scene: Scene,
  isSeries: boolean,
): Turn {
  const latest = useLatest(game);
  const [unanswered, setUnanswered] = useState(0);
  const isOwn = game.status === 'playing' && you.includes(game.position.side);
  const [failure, attempt, clearFailure] = useAttempt();
  useLayoutEffect(clearFailure, [game.moves.length, game.status, useStore(link).opened]);
  const warning = useMateWarning(game, draft);
  const send = (moves: string[]): Promise<void> => {
    setUnanswered((count) => count + 1);
    return sendTurn(latest.current, moves).finally(() => setUnanswered((count) => count - 1));
  };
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
    isSending: isOwn && unanswered > 0,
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
