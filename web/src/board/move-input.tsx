import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { useShortcuts } from '../common/hooks';
import { typedMoves } from '../common/notation';

interface Props {
  // Plays one move, and says whether it was played.
  onMove: (text: string) => Promise<boolean>;
  onEmpty?: () => void;
}

// A refused move stays in the field, with those after it, to be mended.
export function MoveInput({ onMove, onEmpty }: Props): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  useShortcuts({ m: () => field.current?.focus() });
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const input = field.current as HTMLInputElement;
    const moves = typedMoves(input.value);
    if (moves.length === 0) return onEmpty?.();
    input.value = '';
    while (moves[0] && (await onMove(moves[0]))) moves.shift();
    if (moves.length > 0) {
      input.value = moves.join(' ');
      input.select();
    }
  };
  return (
    <form onSubmit={submit}>
      <input
        ref={field}
        aria-label="Type a move"
        placeholder="Type a move (m)"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterkeyhint="send"
        onKeyDown={(event) => event.key === 'Escape' && event.currentTarget.blur()}
      />
    </form>
  );
}
