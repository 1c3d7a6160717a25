// What stands beside a game's board: the players with their clocks, and the list of moves.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Color, Game } from '../api/types';
import { useSettled } from '../common/hooks';
import { fenFields } from '../common/notation';
import { playSound } from '../common/sound';
import { MoveScroller } from '../common/widgets';
import { HURRY_MS, clockText } from '../common/wording';
import { Spoils } from './series';
import type { LiveGame } from './use-game';
import type { ShownSeries } from './use-scene';

// Only the server's clock counts. This one counts down from the last time that it sent, and
// stands still while the server is away.
function Clock({ live, color, ms }: { live: LiveGame; color: Color; ms: number }): JSX.Element {
  const isOnMove = !!live.game.clock?.running && live.game.position.side === color;
  const isRunning = isOnMove && live.lost === undefined;
  const [, tick] = useState({});
  useEffect(() => {
    const timer = isRunning ? setInterval(() => tick({}), 100) : undefined;
    return () => clearInterval(timer);
  }, [isRunning]);
  const used = isOnMove ? (live.lost ?? performance.now()) - live.received : 0;
  const left = Math.max(ms - used, 0);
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

// A reload is not worth reporting.
const ABSENCE_MS = 1500;

function Presence({ isPresent }: { isPresent: boolean }): JSX.Element {
  const isHere = useSettled(isPresent, String(isPresent), isPresent ? 0 : ABSENCE_MS);
  return <small class={`presence ${isHere ? 'here' : ''}`}>{isHere ? 'here' : 'away'}</small>;
}

interface PlayerProps {
  live: LiveGame;
  color: Color;
  place: string;
  series?: ShownSeries;
}

export function PlayerBar({ live, color, place, series }: PlayerProps): JSX.Element {
  const { players, clock } = live.game;
  const isOwn = live.you.includes(color);
  const showsPresence = !isOwn && players[color]?.level === null && live.lost === undefined;
  return (
    <div class={`player ${place}`}>
      <span class={`side ${color}`} role="img" aria-label={color} />
      <bdi>{players[color]?.name ?? 'Waiting for a player'}</bdi>
      {isOwn && live.you.length === 1 && <small>you</small>}
      {showsPresence && live.present && <Presence key={color} isPresent={live.present[color]} />}
      <span class="grow" />
      <Spoils series={series} color={color} />
      {clock && <Clock live={live} color={color} ms={clock[color]} />}
    </div>
  );
}

interface Row {
  number: number;
  plies: number[]; // -1 is White's move before a start with Black to move
}

const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from }, (_, i) => from + i);

function rowsOf(game: Game, isSeries: boolean): Row[] {
  const { number, side } = fenFields(game.start);
  const count = game.moves.length;
  const first = side === 'black' ? -1 : 0;
  const starts = isSeries
    ? game.turns
    : range(first, count).filter((ply) => (ply - first) % 2 === 0);
  return starts.map((start, row) => ({
    number: number + row,
    plies: range(start, starts[row + 1] ?? count),
  }));
}

interface MoveListProps {
  game: Game;
  isSeries: boolean;
  shown: number; // how many moves the board shows
  onShow: (count: number) => void;
}

export function MoveList({ game, isSeries, shown, onShow }: MoveListProps): JSX.Element {
  return (
    <MoveScroller current={shown}>
      {rowsOf(game, isSeries).map(({ number, plies }) => (
        <div key={number} class={`turn ${isSeries ? '' : 'paired'}`}>
          <span class="number">{number}</span>
          <div>
            {plies.map((ply) => (
              <button
                key={ply}
                class="move"
                tabIndex={-1}
                aria-current={ply >= 0 && ply + 1 === shown}
                onClick={() => onShow(ply + 1)}
              >
                {game.san[ply] ?? '…'}
              </button>
            ))}
          </div>
        </div>
      ))}
    </MoveScroller>
  );
}
