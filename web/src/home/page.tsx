import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { call, onEvent, tell } from '../api/connection';
import type { Lobby, OwnGame, Summary } from '../api/types';
import { GameRow, GameState } from '../common/game-list';
import { useAnswer, useAttempt, useTitle } from '../common/hooks';
import { navigate } from '../common/router';
import { Failure } from '../common/widgets';
import { NewGame } from './new-game';

function useLobby(): Lobby {
  const [lobby, setLobby] = useState<Lobby>({ seeks: [], games: [] });
  useAnswer(() => call('lobby', {}).then(setLobby), []);
  useEffect(() => onEvent('lobby', setLobby), []);
  useLayoutEffect(() => () => tell('leave'), []);
  return lobby;
}

function GameCard({ title, rows }: { title: string; rows: JSX.Element[] }): JSX.Element | null {
  if (rows.length === 0) return null;
  return (
    <section class="card">
      <h2>{title}</h2>
      <ul class="games">{rows}</ul>
    </section>
  );
}

function Seeks({ seeks }: { seeks: Summary[] }): JSX.Element {
  const [failure, attempt] = useAttempt();
  const accept = (id: string): Promise<void> =>
    call('join', { game: id }).then(() => navigate(`/game/${id}`));
  return (
    <section class="card">
      <h2>Lobby</h2>
      {seeks.length === 0 && (
        <p class="quiet">Nobody is seeking a game. “Seek anyone” puts yours here.</p>
      )}
      <ul class="games">
        {seeks.map((seek) => (
          <GameRow key={seek.id} game={seek}>
            <button class="primary" onClick={() => attempt(() => accept(seek.id))}>
              Accept
            </button>
          </GameRow>
        ))}
      </ul>
      <Failure text={failure} />
    </section>
  );
}

export function HomePage(): JSX.Element {
  useTitle('');
  const lobby = useLobby();
  const [own, setOwn] = useState<OwnGame[]>([]);
  // A seek that leaves the lobby may be one's own, just accepted.
  useAnswer(
    () => call('games', { offset: 0 }).then(({ games }) => setOwn(games)),
    [lobby.seeks.length],
  );
  const unfinished = own.filter((game) => game.status !== 'over');
  return (
    <div class="columns">
      <h1 class="unseen">Play</h1>
      <NewGame />
      <div class="stack">
        <GameCard
          title="Your games"
          rows={unfinished.map((game) => (
            <GameRow key={game.id} game={game}>
              <GameState game={game} />
            </GameRow>
          ))}
        />
        <Seeks seeks={lobby.seeks.filter((seek) => !own.some((game) => game.id === seek.id))} />
        <GameCard
          title="Watch"
          rows={lobby.games.map((game) => (
            <GameRow key={game.id} game={game} />
          ))}
        />
        <section class="card">
          <h2>New to these games?</h2>
          <p class="quiet">
            <a href="/learn">Learn the rules</a>, with small positions to try.
          </p>
        </section>
      </div>
    </div>
  );
}
