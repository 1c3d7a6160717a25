import type { JSX } from 'preact';

export function DrillPage(): JSX.Element {
  return <></>;
}
