import type { JSX } from 'preact';

export function RetryPage(): JSX.Element {
  return <></>;
}
