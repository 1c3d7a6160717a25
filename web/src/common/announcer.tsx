import type { JSX } from 'preact';
import { Store, useStore } from './store';

const announcement = new Store('');

// Has a screen reader say something.
export function announce(text: string): void {
  announcement.set(text);
}

export function Announcer(): JSX.Element {
  return (
    <div id="announcer" class="unseen" aria-live="polite" aria-atomic="true">
      {useStore(announcement)}
    </div>
  );
}
