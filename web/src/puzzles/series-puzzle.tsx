// A series puzzle. Any mate will do, and the server's rules say what is one. Hints give away ever
// more: where the mate falls, which piece moves next, and its move.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { movesLeft } from '../api/types';
import type { Position } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { useAttempt, useLatest, useShortcuts } from '../common/hooks';
import { opposite, splitMove } from '../common/notation';
import { addressOf } from '../common/router';
import { namesOf, useDraft } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { Failure } from '../common/widgets';
import { resultText, titleOf } from '../common/wording';
import { PuzzleLinks, markSolved, pieceText } from './collection';
import type { Puzzle } from './collection';

const SEARCH_MS = 1000;

interface Hint {
  text: string;
  move?: string;
}

interface Hints {
  hint?: Hint;
  ask: () => Promise<void>;
}

// The square on which the mating piece starts the series; undefined for a rook that castles.
function homeOfLast(moves: string[]): string | undefined {
  let home = splitMove(moves.at(-1) ?? '').to;
  for (const { from, to } of moves.map(splitMove).reverse()) {
    if (from === home) return undefined;
    if (to === home) home = from;
  }
  return home;
}

function hintsFor({ fen, legal }: Position, mate: string[]): Hint[] {
  const [next = ''] = mate;
  const home = homeOfLast(mate);
  const mover = home ? pieceText(fen, home) : 'a rook';
  return [
    { text: `The mating move takes ${mover} to ${splitMove(mate.at(-1) ?? '').to}.` },
    { text: `Now move ${pieceText(fen, splitMove(next).from)}.` },
    { text: `Play ${legal.find((move) => move.uci === next)?.san}.`, move: next },
  ];
}

// The rest of a known solution, or of a new one, which is added to them; or why there is none.
async function mateFrom(draft: Draft, solutions: string[][]): Promise<string[] | Hint> {
  const played = namesOf(draft.moves);
  const known = solutions.find((line) => played.every((move, index) => move === line[index]));
  if (known) return known.slice(played.length);
  const { variant, fen } = draft.position;
  const { verdict, moves } = await call('mate', { variant, fen, ms: SEARCH_MS });
  if (verdict === 'none') return { text: 'There is no mate from here. Undo a move.' };
  if (verdict === 'unknown') return { text: 'No mate was found from here. Try undoing a move.' };
  solutions.push([...played, ...moves]);
  return moves;
}

function useHints(puzzle: Puzzle, draft: Draft): Hints {
  const { position } = draft;
  const latest = useLatest(position);
  const solutions = useRef([puzzle.moves]);
  const toldMate = useRef<string>(); // the last move of the mate that has been described
  const [given, setGiven] = useState<{ position: Position; hint: Hint; step?: number }>();
  const shown = given?.position === position ? given : undefined;
  const isSearching = useRef(false);
  const ask = async (): Promise<void> => {
    if (isSearching.current || draft.isComplete) return;
    isSearching.current = true;
    setGiven({ position, hint: { text: 'Looking for a mate…' } });
    const mate = await mateFrom(draft, solutions.current).finally(() => {
      isSearching.current = false;
      setGiven(undefined);
    });
    if (latest.current !== position) return;
    if (!Array.isArray(mate)) return setGiven({ position, hint: mate });
    const hints = hintsFor(position, mate);
    const last = shown?.step ?? (toldMate.current === mate.at(-1) ? 0 : -1);
    const step = Math.min(last + 1, hints.length - 1);
    toldMate.current = mate.at(-1);
    setGiven({ position, hint: hints[step] as Hint, step });
  };
  return { hint: shown?.hint, ask };
}

type Stage = 'open' | 'failed' | 'solved' | 'shown';

interface SeriesProgress {
  draft: Draft;
  stage: Stage;
  hint?: Hint;
  failure: string;
  play: (text: string) => Promise<boolean>;
  undo: () => void;
  restart: () => void;
  askHint: () => void;
  showSolution: () => void;
}

function stageOf(start: Position, draft: Draft, hasSeenSolution: boolean): Stage {
  if (!draft.isComplete) return 'open';
  if (draft.position.result !== (start.side === 'white' ? '1-0' : '0-1')) return 'failed';
  return hasSeenSolution ? 'shown' : 'solved';
}

function useSeriesProgress(puzzle: Puzzle, start: Position): SeriesProgress {
  const draft = useDraft({ position: start, ten_series: false, isOpen: true });
  const { hint, ask } = useHints(puzzle, draft);
  const [hasSeenSolution, setSeenSolution] = useState(false);
  const [failure, attempt] = useAttempt();
  const stage = stageOf(start, draft, hasSeenSolution);
  useEffect(() => {
    if (stage === 'solved') markSolved(puzzle.id);
  }, [stage]);
  return {
    draft,
    stage,
    hint,
    failure,
    play: (text) => attempt(() => draft.add(text)),
    undo: () => void attempt(draft.undo),
    restart: () => void attempt(draft.clear),
    askHint: () => void attempt(ask),
    showSolution: () => {
      setSeenSolution(true);
      void attempt(() => Promise.all([draft.clear(), ...puzzle.moves.map(draft.add)]));
    },
  };
}

function stageText({ stage, draft: { position } }: SeriesProgress): string {
  const ending = position.result === '*' ? '' : `${resultText(position.result, position.reason)}.`;
  const left = movesLeft(position) === 1 ? 'One move' : `${movesLeft(position)} moves`;
  return {
    open: `${left} left${position.check ? ', in check' : ''}.`,
    failed: `That is no mate. ${ending}`,
    solved: `Solved! ${ending}`,
    shown: `That is a solution. ${ending}`,
  }[stage];
}

function Controls({ progress }: { progress: SeriesProgress }): JSX.Element {
  const { draft, stage, undo, restart, askHint, showSolution } = progress;
  const isUntouched = draft.moves.length === 0;
  const hasFailed = stage === 'failed';
  useShortcuts({ u: undo, Backspace: undo, h: askHint });
  return (
    <div class="actions">
      <button title="Undo (u)" aria-disabled={isUntouched} onClick={undo}>
        Undo
      </button>
      <button class={hasFailed ? 'primary' : ''} aria-disabled={isUntouched} onClick={restart}>
        {hasFailed ? 'Try again' : 'Restart'}
      </button>
      <button title="Hint (h)" aria-disabled={stage !== 'open'} onClick={askHint}>
        Hint
      </button>
      <button onClick={showSolution}>Solution</button>
    </div>
  );
}

export function SeriesPuzzle({ puzzle, start }: { puzzle: Puzzle; start: Position }): JSX.Element {
  const progress = useSeriesProgress(puzzle, start);
  const { draft, stage, hint } = progress;
  const [bottom, setBottom] = useState(start.side);
  useShortcuts({ f: () => setBottom(opposite(bottom)) });
  const { variant, fen } = puzzle;
  const played = namesOf(draft.moves);
  const hinted = numberedArrows(hint?.move ? [hint.move] : [], 'engine');
  return (
    <>
      <Board
        fen={draft.position.fen}
        position={draft.position}
        orientation={bottom}
        player={draft.isComplete ? undefined : start.side}
        lastMove={played.at(-1)}
        arrows={[...numberedArrows(played, 'draft'), ...hinted]}
        movesLeft={movesLeft(draft.position)}
        onMove={progress.play}
      />
      <div class="panel card stack">
        <h2>{titleOf(start.side)} mates in this series</h2>
        <div role="status">
          <p class={`status ${stage}`}>{stageText(progress)}</p>
          <p>{hint?.text}</p>
        </div>
        <Controls progress={progress} />
        {played.length > 0 && <p>{draft.moves.map((move) => move.san).join(' ')}</p>}
        <Failure text={progress.failure} />
        <MoveInput onMove={progress.play} />
        <PuzzleLinks
          puzzle={puzzle}
          study={addressOf('/analysis', { variant, fen, moves: played.join(' ') })}
          label="Open in analysis"
        />
      </div>
    </>
  );
}
