// The library's games that reached a position. Each opens on the board at that position.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import type { GameFilter, LibraryGame } from '../api/library';
import type { Line } from '../api/types';
import { boardAddress } from '../common/game-link';
import { useAnswer } from '../common/hooks';
import { Failure } from '../common/widgets';
import { resultSign } from '../common/wording';
import { colorInGame } from '../library/filter';

const PAGE_GAMES = 10;

function GameRow({ game, query }: Props & { game: LibraryGame }): JSX.Element {
  const { ply, white, black, white_elo, black_elo, result, date, speed } = game;
  return (
    <a href={boardAddress(game, ply, colorInGame(game, query))}>
      <span>
        <bdi>{white}</bdi> <small>{white_elo}</small>
      </span>
      <strong>{resultSign(result)}</strong>
      <span>
        <bdi>{black}</bdi> <small>{black_elo}</small>
      </span>
      <small>{[speed, date].filter(Boolean).join(', ')}</small>
    </a>
  );
}

interface Props {
  query: Line & GameFilter;
}

// One page of games, which brings on the next.
function Page({ query, from }: Props & { from?: string }): JSX.Element {
  const [extended, setExtended] = useState<Props['query']>();
  const { value, error } = useAnswer(
    () => call('library_games', { ...query, from, count: PAGE_GAMES }),
    [query, from],
  );
  return (
    <>
      {value?.games.map((game) => (
        <GameRow key={game.id} game={game} query={query} />
      ))}
      <Failure text={error} />
      {value?.next &&
        (extended === query ? (
          <Page query={query} from={value.next} />
        ) : (
          <button onClick={() => setExtended(query)}>More games</button>
        ))}
    </>
  );
}

export function ReachingGames({ query }: Props): JSX.Element {
  return (
    <section class="reaching-games" aria-label="Games that reached this position">
      <Page query={query} />
    </section>
  );
}
