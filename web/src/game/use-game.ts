import { useLayoutEffect, useState } from 'preact/hooks';
import { call, onEvent, tell } from '../api/connection';
import type { GameView } from '../api/types';
import { useAnswer } from '../common/hooks';

export interface LiveGame extends GameView {
  received: number; // when the clocks were as they say
}

// Follows a game, also across lost connections.
export function useGame(id: string): { live?: LiveGame; error?: string } {
  const [live, setLive] = useState<LiveGame>();
  const take = (view: GameView): void => {
    if (view.game.id === id) setLive({ ...view, received: performance.now() });
  };
  const { error } = useAnswer(() => call('game', { game: id }).then(take), [id]);
  useLayoutEffect(() => {
    const stop = onEvent('game', take);
    return () => {
      stop();
      tell('leave');
    };
  }, [id]);
  return { live, error };
}
