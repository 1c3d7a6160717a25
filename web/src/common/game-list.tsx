// A game in a list, with its board.
import type { ComponentChildren, JSX } from 'preact';
import { variantNamed } from '../api/session';
import type { OwnGame, Summary } from '../api/types';
import { Diagram } from '../board/diagram';
import type { Arrow } from '../board/overlay';
import { fenFields } from './notation';
import { controlText, counted, endingText, offersTo, playersText, titleOf } from './wording';

export function gameKind(game: Summary): string {
  const variant = variantNamed(game.variant);
  const start = game.start === variant.start ? '' : ' · own start';
  const isAgreed = variant.series && game.ten_series !== variant.ten_series;
  const tenSeries = isAgreed ? ` · ${game.ten_series ? 'with' : 'no'} ten-series draw` : '';
  return `${variant.title} · ${controlText(game.control)}${start}${tenSeries}`;
}

interface RowProps {
  game: Summary & Partial<OwnGame>;
  children?: ComponentChildren;
}

export function GameRow({ game, children }: RowProps): JSX.Element {
  const href = `/game/${game.id}`;
  const side = game.you?.length === 1 ? game.you[0] : undefined;
  const arrows = game.last_turn?.map((uci): Arrow => ({ uci, kind: 'played' }));
  return (
    <li class={game.your_turn && side ? 'due' : ''}>
      <Diagram fen={game.fen} orientation={side ?? 'white'} arrows={arrows} href={href} />
      <a class="caption" href={href}>
        <strong>{playersText(game)}</strong>
        {side && (
          <small>
            <span class={`side ${side}`} /> You {game.status === 'over' ? 'had' : 'have'}{' '}
            {titleOf(side)}
          </small>
        )}
        <small>{gameKind(game)}</small>
      </a>
      {children && <div class="state">{children}</div>}
    </li>
  );
}

function Standing({ game }: { game: OwnGame }): JSX.Element {
  if (game.status === 'waiting') return <small>Waiting</small>;
  if (game.status === 'over')
    return (
      <small class="ending">
        {endingText(game, game.you)} · {new Date(game.updated).toLocaleDateString()}
      </small>
    );
  if (game.you.length > 1) return <small>{titleOf(fenFields(game.fen).side)} to move</small>;
  return game.your_turn ? <span class="tag">Your turn</span> : <small>Their turn</small>;
}

// Only a correspondence clock is slow enough for a list.
function timeLeftText({ control, deadline }: OwnGame): string | undefined {
  if (!deadline || !control || !('days' in control)) return undefined;
  const hours = Math.max((deadline - Date.now()) / 3_600_000, 0);
  if (hours < 1) return 'Under an hour left';
  return `${hours < 48 ? counted(Math.floor(hours), 'hour') : counted(Math.round(hours / 24), 'day')} left`;
}

export function GameState({ game }: { game: OwnGame }): JSX.Element {
  return (
    <>
      <Standing game={game} />
      {timeLeftText(game) && <small>{timeLeftText(game)}</small>}
      {offersTo(game).map((text) => (
        <small key={text}>{text}</small>
      ))}
    </>
  );
}
