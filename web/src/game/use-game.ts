import { useLayoutEffect, useState } from 'preact/hooks';
import { call, onEvent, tell } from '../api/connection';
import type { Color, GameView } from '../api/types';
import { useAnswer, useIsServerAway } from '../common/hooks';

export interface LiveGame extends GameView {
  received: number; // when the clocks were as they say
  present?: Record<Color, boolean>;
  lost?: number; // when the server went away, until it has described the game again
}

// Follows a game, also across lost connections.
export function useGame(id: string): { live?: LiveGame; error?: string } {
  const [live, setLive] = useState<LiveGame>();
  const [present, setPresent] = useState<LiveGame['present']>();
  const isAway = useIsServerAway();
  const take = (view: GameView): void => {
    if (view.game.id === id) setLive({ ...view, received: performance.now() });
  };
  const ask = (): Promise<void> => call('game', { game: id }).then(take);
  const { error } = useAnswer(() => (isAway ? undefined : ask()), [id, isAway]);
  useLayoutEffect(() => {
    if (isAway) setLive((old) => old && { lost: performance.now(), ...old });
  }, [isAway]);
  useLayoutEffect(() => {
    const stops = [
      onEvent('game', take),
      onEvent('presence', (event) => event.game === id && setPresent(event.present)),
    ];
    return () => {
      for (const stop of stops) stop();
      tell('leave');
    };
  }, [id]);
  return { live: live && { ...live, present }, error };
}
