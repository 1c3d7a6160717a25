// Answers that follow the library while it changes.
import { useEffect, useRef } from 'preact/hooks';
import type { Inputs } from 'preact/hooks';
import { useAnswer } from '../common/hooks';
import type { Answer } from '../common/hooks';
import { Store } from '../common/storage';

// Goes up when this tab has added or removed games.
export const revision = new Store(0);
export const noteChange = (): void => revision.set(revision.value + 1);

// Asks again when `version` changes. The last answer stays until the next has come, so that the
// page does not jump; it is stale if it was for other inputs.
export function useLive<T>(
  ask: () => Promise<T> | undefined,
  inputs: Inputs,
  version?: unknown,
): Answer<T> & { isStale: boolean } {
  const answer = useAnswer(ask, [...inputs, version]);
  const last = useRef<Answer<T> & { inputs?: Inputs }>({});
  if (answer.value ?? answer.error) last.current = { ...answer, inputs };
  const isStale = !last.current.inputs?.every((input, index) => input === inputs[index]);
  return { ...last.current, isStale };
}

let departure: { address: string; top: number } | undefined;

// A list comes too late for the browser to restore its scrolling after Back. This returns the
// handler for clicks in the list.
export function useScrollReturn(isShown: boolean): (event: Event) => void {
  useEffect(() => {
    if (!isShown) return;
    if (departure?.address === location.href) scrollTo(0, departure.top);
    departure = undefined;
  }, [isShown]);
  return ({ target }) => {
    if ((target as Element).closest('a')) departure = { address: location.href, top: scrollY };
  };
}
