// Gives a beginner a second chance, before the computer answers a series that allows mate.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { variantNamed } from '../api/session';
import { engineLevel, isOver } from '../api/types';
import type { Game, Mate, Position } from '../api/types';
import { useLatest } from '../common/hooks';
import { preferences, useStore } from '../common/storage';
import type { Draft } from '../common/use-draft';
import { announce } from '../common/widgets';

const MAX_EASY_LEVEL = 3;
const SEARCH_MS = 500;
// Busy engines must not hold up the game.
const PATIENCE_MS = 3000;
const WARNING = 'This series allows mate.';

type Search = Promise<Mate | undefined>;

export interface MateWarning {
  mate?: Mate; // once the player has been warned of it
  isShown: boolean;
  show: () => void;
  // Whether the draft may be submitted: it seems safe, or the player has had the warning.
  allowsSubmit: () => Promise<boolean>;
}

function searchMate({ variant, fen }: Position, { ten_series }: Game): Search {
  const search = call('safety', { variant, fen, ten_series, ms: SEARCH_MS }).then(
    (answer) => (answer.verdict === 'mate' ? answer : undefined),
    () => undefined,
  );
  return Promise.race([search, new Promise<undefined>((end) => setTimeout(end, PATIENCE_MS))]);
}

export function useMateWarning(game: Game, { position, isComplete }: Draft): MateWarning {
  const { warnsOfMate } = useStore(preferences);
  const goesOn = !isOver(position);
  const isEasy = (engineLevel(game) ?? Infinity) <= MAX_EASY_LEVEL;
  const isDue =
    warnsOfMate && variantNamed(game.variant).mate_finder && isEasy && isComplete && goesOn;
  // It begins with the draft's last move, so that it has mostly ended before Submit is pressed.
  const search = useMemo(() => (isDue ? searchMate(position, game) : undefined), [isDue, position]);
  const latest = useLatest(search);
  const [given, setGiven] = useState<{ search?: Search; mate: Mate; isShown: boolean }>();
  const warning = given?.search === search ? given : undefined;
  return {
    mate: warning?.mate,
    isShown: !!warning?.isShown,
    show: () => setGiven(warning && { ...warning, isShown: true }),
    async allowsSubmit() {
      const mate = warning ? undefined : await search;
      if (mate) {
        setGiven({ search, mate, isShown: false });
        announce(WARNING);
      }
      return !mate && latest.current === search;
    },
  };
}

interface Props {
  warning: MateWarning;
  onTakeBack: () => void;
}

export function MateWarningCard({ warning, onTakeBack }: Props): JSX.Element {
  return (
    <div class="threat-card stack">
      <p>
        <strong>{WARNING}</strong> {warning.isShown && warning.mate?.san.join(' ')}
      </p>
      <div class="actions">
        <button aria-disabled={warning.isShown} onClick={warning.show}>
          Show the mate
        </button>
        <button onClick={onTakeBack}>Take the series back</button>
      </div>
    </div>
  );
}
