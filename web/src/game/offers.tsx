// The offers that stand in a game, and word of those that were declined.
import type { JSX } from 'preact';
import { call } from '../api/connection';
import { OFFER_KINDS, engineLevel } from '../api/types';
import type { GameView, OfferKind } from '../api/types';
import type { Attempt } from '../common/hooks';
import { OFFER_TEXTS } from '../common/wording';

interface Props extends GameView {
  attempt: Attempt;
}

function Offer({ game, you, attempt, kind }: Props & { kind: OfferKind }): JSX.Element {
  const isOwn = game.offers[kind] === you[0];
  const answer = (name: 'offer' | 'decline') => () =>
    attempt(() => call(name, { game: game.id, kind }));
  return (
    <div class="offer row">
      <span class="grow">{OFFER_TEXTS[kind][isOwn ? 'own' : 'theirs']}</span>
      {!isOwn && (
        <button class="primary" onClick={answer('offer')}>
          Accept
        </button>
      )}
      <button onClick={answer('decline')}>{isOwn ? 'Withdraw' : 'Decline'}</button>
    </div>
  );
}

function refusals({ game, you }: GameView): string[] {
  if (game.engine_draw === 'declined')
    return ['The computer declines the draw: it sees a forced win.'];
  const kinds = engineLevel(game) ? [] : OFFER_KINDS;
  return kinds.flatMap((kind) =>
    game.declined[kind] === you[0] ? OFFER_TEXTS[kind].declined : [],
  );
}

export function Offers(props: Props): JSX.Element {
  const isSeated = props.you.length > 0;
  const open = OFFER_KINDS.filter((kind) => props.game.offers[kind]);
  return (
    <div class="offers stack" aria-live="polite">
      {isSeated && open.map((kind) => <Offer key={kind} {...props} kind={kind} />)}
      {isSeated &&
        refusals(props).map((text) => (
          <p key={text} class="offer">
            {text}
          </p>
        ))}
    </div>
  );
}
