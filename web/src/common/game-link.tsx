// The way from a game of the library to the analysis board.
import type { JSX } from 'preact';
import type { LibraryGame } from '../api/library';
import type { Color } from '../api/types';
import { addressOf } from './router';
import { resultSign } from './wording';

export const boardAddress = ({ id }: LibraryGame, ply?: number, bottom?: Color): string =>
  addressOf('/analysis', {
    library: String(id),
    ply: ply?.toString(),
    color: bottom === 'black' ? bottom : undefined,
  });

interface GameLinkProps {
  game: LibraryGame;
  ply?: number;
  color: Color; // at the bottom
}

export function GameLink({ game, ply, color }: GameLinkProps): JSX.Element {
  const { white, black, result, date } = game;
  return (
    <a href={boardAddress(game, ply, color)}>
      <bdi>{white}</bdi> – <bdi>{black}</bdi>, {resultSign(result)}
      {date && `, ${date}`}
    </a>
  );
}
