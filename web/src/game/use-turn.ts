// The player's own turn: a move that is sent at once, or a series that is drafted first.
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { call, link } from '../api/connection';
import type { GameView, Position } from '../api/types';
import { useAttempt, useLatest } from '../common/hooks';
import type { Attempt } from '../common/hooks';
import { preferences } from '../common/preferences';
import { useStore } from '../common/store';
import type { Draft } from '../common/use-draft';
import { useMateWarning } from './mate-warning';
import type { MateWarning } from './mate-warning';
import type { Scene } from './use-scene';

const ONLY_MOVE_MS = 300;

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

// Once for each position, so that a move can still be undone or taken back.
function useOnlyMove(position: Position | undefined, play: (uci: string) => void): void {
  const { playsOnlyMove } = useStore(preferences);
  const done = useRef(new Set<string>());
  const only = playsOnlyMove && position?.legal.length === 1 ? position.legal[0] : undefined;
  useEffect(() => {
    if (!only || !position || done.current.has(position.fen)) return;
    const timer = setTimeout(() => {
      done.current.add(position.fen);
      play(only.uci);
    }, ONLY_MOVE_MS);
    return () => clearTimeout(timer);
  }, [only?.uci, position?.fen]);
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
  const send = (moves: string[]): Promise<unknown> =>
    call('move', { game: game.id, ply: ply.current, moves });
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
    if (draft.isComplete && (await warning.allowsSubmit())) await attempt(() => draft.submit(send));
  };
  return {
    isOwn,
    failure,
    warning,
    attempt,
    play,
    undo: () => void attempt(draft.undo),
    takeBack: () => void attempt(draft.clear),
    submit: () => void submit(),
  };
}
