import type { JSX } from 'preact';

export function StudiesPage(): JSX.Element {
  return <></>;
}
