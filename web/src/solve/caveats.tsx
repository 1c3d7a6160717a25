import type { JSX } from 'preact';
import type { Knowledge } from '../api/types';

// What the values leave out.
export function Caveats({ knowledge }: { knowledge?: Knowledge }): JSX.Element {
  return (
    <>
      {knowledge?.has_repeats && (
        <small>A position has occurred twice. Proofs and tables ignore that a third draws.</small>
      )}
      {knowledge?.lacks_tables && (
        <small>
          Endgame tables would value every move here. To get them, run{' '}
          <code>tremolo tables build</code> on the server, which takes a few minutes, and start the
          site again.
        </small>
      )}
    </>
  );
}
