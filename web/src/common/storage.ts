// State that outlives a component: observable values, localStorage, and the player's settings.
// A browser may refuse storage, or be full. The site then works without remembering.
import { useEffect, useState } from 'preact/hooks';

// A value that lives outside any one component.
export class Store<T> {
  private readonly listeners = new Set<(value: T) => void>();

  constructor(public value: T) {}

  set(value: T): void {
    this.value = value;
    for (const listener of [...this.listeners]) listener(value);
  }

  subscribe(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }
}

export function useStore<T>(store: Store<T>): T {
  const [, setSeen] = useState(store.value);
  useEffect(() => {
    setSeen(store.value);
    return store.subscribe(setSeen);
  }, [store]);
  return store.value;
}

export function recall<T>(name: string): T | undefined {
  try {
    return (JSON.parse(localStorage.getItem(name) ?? 'null') as T | null) ?? undefined;
  } catch {
    return undefined;
  }
}

// Calls back when another tab changes the value.
export function onStored(name: string, handle: () => void): void {
  addEventListener('storage', (event) => event.key === name && handle());
}

// Returns whether the browser has kept it.
export function tryToRemember(name: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// For a value that may as well last only as long as the page.
export function remember(name: string, value: unknown): void {
  tryToRemember(name, value);
}

export function rememberedNames(prefix: string): string[] {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  } catch {
    return [];
  }
}

export interface Preferences {
  theme: 'system' | 'light' | 'dark';
  sound: boolean;
  playsOnlyMove: boolean;
  warnsOfMate: boolean;
  notifies?: boolean; // undefined until the player has chosen
}

export const preferences = new Store<Preferences>({
  theme: 'system',
  sound: true,
  playsOnlyMove: false,
  warnsOfMate: true,
  ...recall<Partial<Preferences>>('preferences'),
});

onStored('preferences', () =>
  preferences.set({ ...preferences.value, ...recall<Partial<Preferences>>('preferences') }),
);

export function prefer(changes: Partial<Preferences>): void {
  preferences.set({ ...preferences.value, ...changes });
  remember('preferences', preferences.value);
}
