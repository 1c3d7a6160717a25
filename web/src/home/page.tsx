import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { call, onEvent, tell } from '../api/connection';
import { useSession } from '../api/session';
import type { Lobby, OwnGame, Summary } from '../api/types';
import { GameRow, GameState } from '../common/game-list';
import { useAnswer, useAttempt, useTitle } from '../common/hooks';
import { NameField, joinGame } from '../common/name-field';
import { navigate, queryValue } from '../common/router';
import { useStore } from '../common/storage';
import { Failure } from '../common/widgets';
import { NotificationSwitch } from '../game/notifications';
import { ownGames } from '../game/own-games';
import { NewGame } from './new-game';

// The lobby's events tell of no moves, so the boards to watch are asked for again.
const WATCH_MS = 5000;
// A game that ended while its player was away must not just vanish.
const RECENT_MS = 3 * 86_400_000;
const MAX_RECENT = 2;

function useLobby(): Lobby {
  const [lobby, setLobby] = useState<Lobby>({ seeks: [], games: [] });
  const [round, setRound] = useState(0);
  useAnswer(() => call('lobby', {}).then(setLobby), [round]);
  useEffect(() => onEvent('lobby', setLobby), []);
  useLayoutEffect(() => {
    const next = (): unknown => document.hidden || setRound((count) => count + 1);
    const timer = lobby.games.length > 0 ? setInterval(next, WATCH_MS) : undefined;
    return () => clearInterval(timer);
  }, [lobby.games.length > 0]);
  useLayoutEffect(() => () => tell('leave'), []);
  return lobby;
}

function OwnGames({ games }: { games: OwnGame[] }): JSX.Element | null {
  const unfinished = games.filter(({ status }) => status !== 'over');
  const recent = games.filter(
    ({ result, updated }) => result !== '*' && updated > Date.now() - RECENT_MS,
  );
  const shown = [...unfinished, ...recent.slice(0, MAX_RECENT)];
  if (shown.length === 0) return null;
  return (
    <section class="card stack own-games">
      <div class="row">
        <h2>Your games</h2>
        <button onClick={() => document.querySelector('.new-game')?.scrollIntoView()}>
          New game ↓
        </button>
      </div>
      <ul class="game-list tiles">
        {shown.map((game) => (
          <GameRow key={game.id} game={game}>
            <GameState game={game} />
          </GameRow>
        ))}
      </ul>
      {unfinished.length > 0 && <NotificationSwitch isOffer />}
    </section>
  );
}

function Seeks({ seeks }: { seeks: Summary[] }): JSX.Element {
  const [failure, attempt] = useAttempt();
  const { name } = useSession().profile;
  const accept = (id: string): Promise<void> => joinGame(id).then(() => navigate(`/game/${id}`));
  return (
    <section class="card">
      <h2>Lobby</h2>
      {seeks.length === 0 && (
        <p class="quiet">Nobody is seeking a game. “Seek anyone” puts yours here.</p>
      )}
      {seeks.length > 0 && !name && <NameField />}
      <Failure text={failure} />
      <ul class="game-list">
        {seeks.map((seek) => (
          <GameRow key={seek.id} game={seek}>
            <button class="primary" onClick={() => attempt(() => accept(seek.id))}>
              Accept
            </button>
            <small>as {seek.players.white ? 'Black' : 'White'}</small>
          </GameRow>
        ))}
      </ul>
    </section>
  );
}

export function HomePage(): JSX.Element {
  useTitle('');
  const lobby = useLobby();
  const own = useStore(ownGames)?.games;
  // The games would push the form from under the finger if they came later.
  if (!own) return <h1 class="unseen">Play</h1>;
  const isOthers = ({ id }: Summary): boolean => !own.some((game) => game.id === id);
  const watched = lobby.games.filter(isOthers);
  // A link from the editor or a lesson asks for the form.
  const isSetUp = queryValue('variant') !== undefined;
  return (
    <div class="columns">
      <h1 class="unseen">Play</h1>
      {!isSetUp && <OwnGames games={own} />}
      <NewGame />
      <div class="stack">
        <Seeks seeks={lobby.seeks.filter(isOthers)} />
        {watched.length > 0 && (
          <section class="card stack">
            <h2>Watch</h2>
            <ul class="game-list tiles">
              {watched.map((game) => (
                <GameRow key={game.id} game={game} />
              ))}
            </ul>
          </section>
        )}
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
