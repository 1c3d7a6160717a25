// A page of the library's games.
import type { JSX } from 'preact';
import type { LibraryGame } from '../api/library';
import { variantNamed } from '../api/session';
import type { Color } from '../api/types';
import { boardAddress } from '../common/game-link';
import { counted, resultSign } from '../common/wording';
import { colorInGame } from './filter';
import type { GameQuery } from './filter';

function Outcome({ game: { result }, color }: { game: LibraryGame; color?: Color }): JSX.Element {
  const score = resultSign(result);
  if (!color || result === '*') return <strong class="outcome">{score}</strong>;
  const isWin = result === (color === 'white' ? '1-0' : '0-1');
  const word = result === '1/2-1/2' ? 'Draw' : isWin ? 'Won' : 'Lost';
  return (
    <strong class={`outcome ${word.toLowerCase()}`} title={score}>
      {word}
    </strong>
  );
}

// A series has any number of moves, so a series game counts each; Losing Chess counts pairs.
function factsText({ variant, date, speed, plies }: LibraryGame, namesVariant: boolean): string {
  const { title, series } = variantNamed(variant);
  const length = counted(series ? plies : Math.ceil(plies / 2), 'move');
  return [date, namesVariant && title, speed, length].filter(Boolean).join(' · ');
}

interface Props {
  games: LibraryGame[];
  query: GameQuery;
  namesVariants: boolean;
  onRemove: (game: LibraryGame) => void;
}

export function GameTable({ games, query, namesVariants, onRemove }: Props): JSX.Element {
  const player = (game: LibraryGame, side: Color): JSX.Element => (
    <span class="seat">
      <span class={`side ${side}`} role="img" aria-label={side} />
      <bdi>{game[side] || '?'}</bdi> <small>{game[`${side}_elo`]}</small>
    </span>
  );
  return (
    <ul class="games library-games" aria-label="Games">
      {games.map((game) => {
        const color = colorInGame(game, query);
        return (
          <li key={game.id}>
            <a href={boardAddress(game, game.ply, color)}>
              {player(game, 'white')}
              {player(game, 'black')}
              <Outcome game={game} color={color} />
              <small class="facts">{factsText(game, namesVariants)}</small>
            </a>
            <button
              class="plain"
              title="Remove"
              aria-label={`Remove ${game.white} – ${game.black}`}
              disabled={!game.own}
              onClick={() => onRemove(game)}
            >
              ×
            </button>
          </li>
        );
      })}
    </ul>
  );
}
