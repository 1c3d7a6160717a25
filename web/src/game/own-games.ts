// The player's own games, kept live on every page: for the lists, the tab's title and notifications.
import { call, link, onEvent, session } from '../api/connection';
import type { OwnGame } from '../api/types';
import { pageTitle } from '../common/hooks';
import { fenFields } from '../common/notation';
import { Store, remember } from '../common/storage';
import { reportChange } from './notifications';

// The server's first page of them. It is undefined until that has come.
export const ownGames = new Store<{ games: OwnGame[]; more: boolean } | undefined>(undefined);

// At one screen it is always the player's turn, which is no news.
export const awaitsPlayer = ({ your_turn, you }: OwnGame): boolean => your_turn && you.length === 1;

export const draftName = (id: string): string => `draft ${id}`;

const rankOf = (game: OwnGame): number => (awaitsPlayer(game) ? 0 : game.status !== 'over' ? 1 : 2);

function withDeadline(game: OwnGame): OwnGame {
  const left = game.clock?.[fenFields(game.fen).side];
  return left === undefined ? game : { ...game, deadline: Date.now() + left };
}

function take(games: OwnGame[], more: boolean): void {
  const known = new Map(ownGames.value?.games.map((game) => [game.id, game]));
  if (ownGames.value) for (const game of games) reportChange(known.get(game.id), game);
  // A stored draft has all its position's legal moves, so those left behind would fill the storage.
  for (const { id, status } of games) if (status === 'over') remember(draftName(id), undefined);
  games.sort((a, b) => rankOf(a) - rankOf(b) || b.updated - a.updated);
  ownGames.set({ games, more });
}

// If that fails the list stays as it was, and no page waits for it.
export function refreshOwnGames(): void {
  call('games', { offset: 0, follow: true }).then(
    ({ games, more }) => take(games.map(withDeadline), more),
    () => ownGames.value ?? take([], false),
  );
}

function writeTitle(): void {
  const count = ownGames.value?.games.filter(awaitsPlayer).length;
  const name = pageTitle.value ? `${pageTitle.value} · Tremolo` : 'Tremolo';
  document.title = count ? `(${count}) ${name}` : name;
}

export function followOwnGames(): void {
  let key: string | undefined;
  link.subscribe(({ isOpen }) => {
    if (!isOpen) return;
    if (key !== session.value?.key) ownGames.set(undefined);
    key = session.value?.key;
    refreshOwnGames();
  });
  onEvent('own_game', ({ game }) => {
    const list = ownGames.value;
    if (list)
      take([withDeadline(game), ...list.games.filter(({ id }) => id !== game.id)], list.more);
  });
  ownGames.subscribe(writeTitle);
  pageTitle.subscribe(writeTitle);
}
