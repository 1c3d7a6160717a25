// The browser's notifications of what happens in the player's games. web/notifier.js shows them.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import type { OwnGame } from '../api/types';
import { prefer, preferences, useStore } from '../common/storage';
import { Failure, Switch } from '../common/widgets';
import { endingText, offersTo, playersText } from '../common/wording';

// They need https or localhost.
const isPossible = 'Notification' in window && 'serviceWorker' in navigator;

const isOn = (): boolean =>
  isPossible && !!preferences.value.notifies && Notification.permission === 'granted';

async function notifier(): Promise<ServiceWorker | null> {
  await navigator.serviceWorker.register('/notifier.js');
  return (await navigator.serviceWorker.ready).active;
}

function newsOf(before: OwnGame | undefined, game: OwnGame): string | undefined {
  if (game.you.length !== 1) return undefined;
  if (game.status === 'over' && before && before.status !== 'over')
    return endingText(game, game.you);
  if (game.your_turn && !(before?.your_turn && before.fen === game.fen)) return 'Your turn';
  if (game.status === 'playing' && before?.status === 'waiting') return 'The game begins';
  return offersTo(game).find((offer) => !before || !offersTo(before).includes(offer));
}

export function reportChange(before: OwnGame | undefined, game: OwnGame): void {
  const title = isOn() && newsOf(before, game);
  if (!title) return;
  const body = `${playersText(game)} · ${variantNamed(game.variant).title}`;
  notifier().then(
    (worker) => worker?.postMessage({ title, body, fen: game.fen, address: `/game/${game.id}` }),
    () => undefined, // the tab's title still tells
  );
}

// As an offer, it is not shown to a player who has chosen before.
export function NotificationSwitch({ isOffer }: { isOffer?: boolean }): JSX.Element | null {
  const { notifies } = useStore(preferences);
  const [isShown] = useState(!isOffer || notifies === undefined);
  const [failure, setFailure] = useState('');
  const change = async (isWanted: boolean): Promise<void> => {
    const isAllowed = isWanted && (await Notification.requestPermission()) === 'granted';
    prefer({ notifies: isAllowed });
    if (isAllowed) await notifier().catch(() => undefined);
    setFailure(isWanted && !isAllowed ? 'The browser blocks notifications from this site.' : '');
  };
  if (!isPossible || !isShown) return null;
  return (
    <div>
      <Switch label="Notify me when I must move" isOn={isOn()} onChange={change} />
      <Failure text={failure} />
    </div>
  );
}
