import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Color } from '../api/types';
import { playSound } from '../common/sound';
import type { LiveGame } from './use-game';

const HURRY_MS = 10_000;

function clockText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const [minutes, hours, days] = [seconds / 60, seconds / 3600, seconds / 86400].map(
    Math.floor,
  ) as [number, number, number];
  const padded = (count: number): string => String(count % 60).padStart(2, '0');
  if (days > 0) return `${days} d ${hours % 24} h`;
  if (hours > 0) return `${hours}:${padded(minutes)}:${padded(seconds)}`;
  return `${minutes}:${padded(seconds)}${ms < HURRY_MS ? `.${Math.floor(ms / 100) % 10}` : ''}`;
}

// Only the server's clock counts. This one runs on from its last word.
function Clock({ live, color, ms }: { live: LiveGame; color: Color; ms: number }): JSX.Element {
  const isRunning = !!live.game.clock?.running && live.game.position.side === color;
  const [, tick] = useState({});
  useEffect(() => {
    const timer = isRunning ? setInterval(() => tick({}), 100) : undefined;
    return () => clearInterval(timer);
  }, [isRunning]);
  const left = Math.max(ms - (isRunning ? performance.now() - live.received : 0), 0);
  const isShort = left < HURRY_MS;
  useEffect(() => {
    if (isShort && isRunning && live.you.includes(color)) playSound('hurry');
  }, [isShort]);
  return (
    <span
      role="timer"
      aria-label={`${color}'s clock`}
      class={`clock ${isRunning ? 'running' : ''} ${isShort ? 'short' : ''}`}
    >
      {clockText(left)}
    </span>
  );
}

export function PlayerBar({
  live,
  color,
  place,
}: {
  live: LiveGame;
  color: Color;
  place: string;
}): JSX.Element {
  const { players, clock } = live.game;
  return (
    <div class={`player ${place}`}>
      <span class={`side ${color}`} role="img" aria-label={color} />
      <bdi class="grow">{players[color]?.name ?? 'Waiting for a player'}</bdi>
      {clock && <Clock live={live} color={color} ms={clock[color]} />}
    </div>
  );
}
