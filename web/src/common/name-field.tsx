// Asks for the player's name where another person is about to see it.
import type { JSX } from 'preact';
import { call } from '../api/connection';
import { setProfile, useSession } from '../api/session';
import { Store, useStore } from './storage';

const MAX_NAME = 40;

// What has been typed and not yet saved. A page may have two such fields.
const typed = new Store<string | undefined>(undefined);

export function NameField(): JSX.Element {
  const { name } = useSession().profile;
  return (
    <label class="grow">
      Your name
      <input
        value={useStore(typed) ?? name}
        placeholder="Anonymous"
        maxLength={MAX_NAME}
        autocomplete="nickname"
        onInput={(event) => typed.set(event.currentTarget.value)}
      />
    </label>
  );
}

// It comes before taking a seat, as a game keeps the names that its players had then.
export async function saveName(): Promise<void> {
  if (typed.value === undefined) return;
  setProfile(await call('set_name', { name: typed.value.trim() }));
  typed.set(undefined);
}

export async function joinGame(id: string): Promise<void> {
  await saveName();
  await call('join', { game: id });
}
