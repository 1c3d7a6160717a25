// What can be done in a game apart from moving.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { sharedLink } from '../api/session';
import { engineLevel } from '../api/types';
import type { GameView, OfferKind } from '../api/types';
import type { Attempt } from '../common/hooks';
import { NameField, joinGame } from '../common/name-field';
import { fenFields } from '../common/notation';
import { navigate } from '../common/router';
import { CopyField } from '../common/widgets';

interface Props extends GameView {
  attempt: Attempt;
}

const CONFIRM_MS = 4000;

// A slip must not end a game, so the first press only arms the button.
function ConfirmedButton({
  label,
  disabled,
  onConfirm,
}: {
  label: string;
  disabled?: boolean;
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
    <button class={isArmed ? 'danger' : ''} disabled={disabled} onClick={press}>
      {isArmed ? `${label}?` : label}
    </button>
  );
}

function Waiting({ game, you, attempt }: Props): JSX.Element {
  const join = (event: Event): void => {
    event.preventDefault();
    void attempt(() => joinGame(game.id));
  };
  if (you.length === 0)
    return (
      <form class="row" onSubmit={join}>
        <NameField />
        <button class="primary">Join the game</button>
      </form>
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
      <button onClick={() => attempt(() => call('abort', { game: game.id }))}>Cancel</button>
    </>
  );
}

function Playing({ game, you, attempt }: Props): JSX.Element {
  const offer = (kind: OfferKind) => () => attempt(() => call('offer', { game: game.id, kind }));
  const send = (name: 'resign' | 'abort') => () => attempt(() => call(name, { game: game.id }));
  const mustAsk = you.length === 1 && !engineLevel(game);
  const hasMoved = game.turns.length > (you.includes(fenFields(game.start).side) ? 0 : 1);
  return (
    <div class="actions">
      <button disabled={!hasMoved || !!game.offers.takeback} onClick={offer('takeback')}>
        {mustAsk ? 'Ask to take back' : 'Take back'}
      </button>
      {(!engineLevel(game) || game.engine_draw === 'possible') && (
        <ConfirmedButton
          label="Offer draw"
          disabled={!!game.offers.draw}
          onConfirm={offer('draw')}
        />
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
      {game.status === 'waiting' && <Waiting {...props} />}
      {game.status === 'playing' && you.length > 0 && <Playing {...props} />}
      {game.status === 'over' && <Finished {...props} />}
    </>
  );
}
