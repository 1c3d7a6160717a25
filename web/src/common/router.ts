import { useLayoutEffect, useState } from 'preact/hooks';
import { Store } from './storage';

// Goes up with each visit, so that a page begins afresh even at the same address.
export const visits = new Store(0);

// Browsers limit how often the address may change (Safari to 100 times in 30 seconds), so after a
// burst a page's own changes wait a little.
const ADDRESS_PAUSE_MS = 400;
const ADDRESS_BURST = 20;
let restedAt = 0; // when a whole burst is allowed again
let unwritten: { address: string; state?: string } | undefined;

function writeAddress(): void {
  if (!unwritten) return;
  history.replaceState(unwritten.state ?? null, '', unwritten.address);
  restedAt = Math.max(restedAt, performance.now()) + ADDRESS_PAUSE_MS;
  unwritten = undefined;
}

// Keeps a page's state in its address, for a reload, the Back button and sharing. `state` is what
// only this tab needs, and comes back as `history.state`.
export function useKeptAddress(address: string | undefined, state?: string): void {
  // A page that is drawn once more after a visit has begun must not write into the new entry.
  const [visit] = useState(visits.value);
  useLayoutEffect(() => {
    if (!address || visit !== visits.value) return;
    unwritten = { address, state };
    const wait = restedAt - performance.now() - ADDRESS_BURST * ADDRESS_PAUSE_MS;
    if (wait <= 0) return writeAddress();
    const timer = setTimeout(writeAddress, wait);
    return () => {
      clearTimeout(timer);
      unwritten = undefined;
    };
  }, [address, state]);
}

export function navigate(address: string): void {
  writeAddress();
  history.pushState(null, '', address);
  scrollTo(0, 0);
  visits.set(visits.value + 1);
}

// Lets Back return to what the page shows now, before the page changes its own address.
export function markHistory(): void {
  writeAddress();
  history.pushState(history.state, '');
}

export function addressOf(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => !!entry[1]);
  return `${path}?${new URLSearchParams(given).toString().replaceAll('%2F', '/')}`;
}

export function queryValue(name: string): string | undefined {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest('a');
  const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (!link || link.hash || link.target || link.hasAttribute('download')) return;
  if (link.origin === location.origin && isPlain) {
    event.preventDefault();
    navigate(link.href);
  }
}

export function startRouter(): void {
  addEventListener('click', followLink);
  addEventListener('beforeunload', writeAddress);
  addEventListener('popstate', () => {
    unwritten = undefined;
    visits.set(visits.value + 1);
  });
}
