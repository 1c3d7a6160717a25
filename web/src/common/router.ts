import { useLayoutEffect } from 'preact/hooks';
import { Store } from './storage';

// Goes up with each visit, so that a page begins afresh even at the same address.
export const visits = new Store(0);

// Browsers limit how often the address may change, so a page's own changes wait a little.
const ADDRESS_PAUSE_MS = 400;
let unwritten: string | undefined;

function writeAddress(): void {
  if (unwritten) history.replaceState(null, '', unwritten);
  unwritten = undefined;
}

// Keeps a page's state in its address, for a reload, the Back button and sharing.
export function useKeptAddress(address: string | undefined): void {
  useLayoutEffect(() => {
    unwritten = address;
    const timer = setTimeout(writeAddress, ADDRESS_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      unwritten = undefined;
    };
  }, [address]);
}

export function navigate(address: string): void {
  writeAddress();
  history.pushState(null, '', address);
  scrollTo(0, 0);
  visits.set(visits.value + 1);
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
  if (link?.origin === location.origin && isPlain && !link.hash && !link.hasAttribute('download')) {
    event.preventDefault();
    navigate(link.href);
  }
}

export function startRouter(): void {
  addEventListener('click', followLink);
  addEventListener('popstate', () => visits.set(visits.value + 1));
}
