// What the server said on connecting. No page is shown before it has.
import { useStore } from '../common/storage';
import { session } from './connection';
import type { Hello, Profile, Variant } from './types';

function known(hello: Hello | undefined): Hello {
  if (!hello) throw new Error('the server has not answered yet');
  return hello;
}

export const useSession = (): Hello => known(useStore(session));

export function variantNamed(name: string | undefined): Variant {
  const { variants } = known(session.value);
  return (variants.find((variant) => variant.name === name) ?? variants[0]) as Variant;
}

export function setProfile(profile: Profile): void {
  session.set({ ...known(session.value), profile });
}

export function sharedLink(address: string): string {
  return (known(session.value).share_url ?? location.origin) + address;
}
