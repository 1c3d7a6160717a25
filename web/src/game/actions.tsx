// What can be done in a game apart from moving.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { sharedLink } from '../api/session';
import { engineLevel } from '../api/types';
import type { GameView, OfferKind } from '../api/types';
import type { Attempt } from '../common/hooks';
import { navigate } from '../common/router';
import { CopyField } from '../common/widgets';

interface Props extends GameView {
  attempt: Attempt;
}

const OFFERS: Record<OfferKind, string> = {
  draw: 'a draw',
  takeback: 'a take-back',
  rematch: 'a rematch',
};
const CONFIRM_MS = 4000;

// A slip must not end a game, so the first press only arms the button.
function ConfirmedButton({
  label,
  onConfirm,
}: {
  label: string;
  onConfirm: () => void;
}): JSX.Element {
  const [isArmed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(false), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [isArmed]);
  const press = (): void => {
    setArmed(!isArmed);
    if (isArmed) onConfirm();
  };
  return (
    <button class={isArmed ? 'danger' : ''} onClick={press}>
      {isArmed ? `${label}?` : label}
    </button>
  );
}

function Offers({ game, you, attempt }: Props): JSX.Element {
  const open = (Object.keys(OFFERS) as OfferKind[]).filter(
    (kind) => game.offers[kind] && you.length > 0,
  );
  return (
    <div class="offers stack" aria-live="polite">
      {open.map((kind) => {
        const isOwn = you.some((color) => color === game.offers[kind]);
        const answer = (name: 'offer' | 'decline') => () =>
          attempt(() => call(name, { game: game.id, kind }));
        return (
          <div key={kind} class="offer row">
            <span class="grow">
              {isOwn ? 'You offer' : 'Your opponent offers'} {OFFERS[kind]}
            </span>
            {!isOwn && (
              <button class="primary" onClick={answer('offer')}>
                Accept
              </button>
            )}
            <button onClick={answer('decline')}>{isOwn ? 'Withdraw' : 'Decline'}</button>
          </div>
        );
      })}
      {game.engine_draw === 'declined' && you.length > 0 && (
        <p class="offer">The computer declines the draw: it sees a forced win.</p>
      )}
    </div>
  );
}

function Waiting({ game, you, attempt }: Props): JSX.Element {
  const send = (name: 'join' | 'abort') => () => attempt(() => call(name, { game: game.id }));
  if (you.length === 0)
    return (
      <button class="primary" onClick={send('join')}>
        Join the game
      </button>
    );
  return (
    <>
      <CopyField label="Whoever opens this link can join" text={sharedLink(`/game/${game.id}`)} />
      {game.public && (
        <small>
          It is in the lobby
          {game.control && 'initial' in game.control && ' while you wait on this page'}.
        </small>
      )}
      <button onClick={send('abort')}>Cancel</button>
    </>
  );
}

function Playing({ game, attempt }: Props): JSX.Element {
  const offer = (kind: OfferKind) => () => attempt(() => call('offer', { game: game.id, kind }));
  const send = (name: 'resign' | 'abort') => () => attempt(() => call(name, { game: game.id }));
  return (
    <div class="actions">
      <button disabled={game.turns.length === 0} onClick={offer('takeback')}>
        Take back
      </button>
      {(!engineLevel(game) || game.engine_draw === 'possible') && (
        <ConfirmedButton label="Offer draw" onConfirm={offer('draw')} />
      )}
      {game.turns.length < 2 ? (
        <button onClick={send('abort')}>Abort</button>
      ) : (
        <ConfirmedButton label="Resign" onConfirm={send('resign')} />
      )}
    </div>
  );
}

function Finished({ game, you, attempt }: Props): JSX.Element {
  const canRematch =
    you.length > 0 && game.players.white && game.players.black && !game.offers.rematch;
  return (
    <div class="actions">
      {game.rematch ? (
        <a class="button" href={`/game/${game.rematch}`}>
          To the rematch
        </a>
      ) : (
        canRematch && (
          <button
            class="primary"
            onClick={() => attempt(() => call('offer', { game: game.id, kind: 'rematch' }))}
          >
            Rematch
          </button>
        )
      )}
      {game.moves.length > 0 && (
        <a class="button" href={`/analysis?game=${game.id}`}>
          Review
        </a>
      )}
      <a class="button" href="/">
        New game
      </a>
    </div>
  );
}

export function Actions(props: Props): JSX.Element {
  const { game, you } = props;
  const hadRematch = useRef(!!game.rematch);
  useEffect(() => {
    if (game.rematch && !hadRematch.current && you.length > 0) navigate(`/game/${game.rematch}`);
  }, [game.rematch]);
  return (
    <>
      <Offers {...props} />
      {game.status === 'waiting' && <Waiting {...props} />}
      {game.status === 'playing' && you.length > 0 && <Playing {...props} />}
      {game.status === 'over' && <Finished {...props} />}
    </>
  );
}
