import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { call } from '../api/connection';
import { variantNamed } from '../api/session';
import type { GameView, Position } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { announce } from '../common/announcer';
import { gameKind } from '../common/game-list';
import { useAnswer, useAttempt, useShortcuts, useTitle } from '../common/hooks';
import { opposite } from '../common/notation';
import { preferences } from '../common/preferences';
import { playMoveSound } from '../common/sound';
import { useStore } from '../common/store';
import { Failure, Stepper } from '../common/widgets';
import { playersText, resultText, spokenMove, turnText } from '../common/wording';
import { Actions } from './actions';
import { MoveList } from './move-list';
import { PlayerBar } from './player-bar';
import { pastScene, playedOutScene, presentScene } from './scene';
import { useDraft } from './use-draft';
import type { Draft } from './use-draft';
import { useGame } from './use-game';
import type { LiveGame } from './use-game';
import { useNarration } from './use-narration';

const ONLY_MOVE_MS = 300;

function statusText({ game, you }: GameView, draft: Draft, isSeries: boolean): string {
  if (game.status === 'waiting') return 'Waiting for an opponent';
  if (game.status === 'over') return resultText(game.result, game.reason);
  if (draft.isComplete) return 'The series is ready to submit';
  const isYours = you.length === 1 && you.includes(game.position.side);
  return turnText(draft.position, isSeries, isYours ? 'Your turn' : undefined);
}

// Once for each position, so that a move can still be undone or taken back.
function useOnlyMove(position: Position | undefined, play: (uci: string) => void): void {
  const { playsOnlyMove } = useStore(preferences);
  const done = useRef(new Set<string>());
  const only = playsOnlyMove && position?.legal.length === 1 ? position.legal[0] : undefined;
  useEffect(() => {
    if (!only || !position || done.current.has(position.fen)) return;
    const timer = setTimeout(() => {
      done.current.add(position.fen);
      play(only.uci);
    }, ONLY_MOVE_MS);
    return () => clearTimeout(timer);
  }, [only?.uci, position?.fen]);
}

// The position after `count` moves. The last one found stays until the next has come.
function usePast({ game }: GameView, count: number | undefined): Position | undefined {
  const last = useRef<Position>();
  const { variant, start, ten_series } = game;
  const { value } = useAnswer(
    () =>
      count === undefined
        ? undefined
        : call('position', { variant, ten_series, fen: start, moves: game.moves.slice(0, count) }),
    [count],
  );
  last.current = count === undefined ? undefined : (value ?? last.current);
  return last.current;
}

function DraftBar(props: { draft: Draft; undo: () => void; submit: () => void }): JSX.Element {
  const { draft, undo, submit } = props;
  useShortcuts({ u: undo, Backspace: undo, s: submit });
  return (
    <div class="draft-bar row">
      <span class="grow">
        {draft.moves.map((move) => move.san).join(' ') || (
          <small>Your series stays private until you submit it.</small>
        )}
      </span>
      <button title="Undo (u)" disabled={draft.moves.length === 0} onClick={undo}>
        Undo
      </button>
      <button title="Submit (s)" class="primary" disabled={!draft.isComplete} onClick={submit}>
        Submit
      </button>
    </div>
  );
}

function Table({ live }: { live: LiveGame }): JSX.Element {
  const { game, you } = live;
  const isSeries = variantNamed(game.variant).series;
  const count = game.moves.length;
  const isOnMove = game.status === 'playing' && you.includes(game.position.side);
  const [failure, attempt, clearFailure] = useAttempt();
  const [isFlipped, setFlipped] = useState(false);
  const [shown, setShown] = useState<number>();
  const [frame, skipFrames] = useNarration(live);
  const draft = useDraft(game);
  const past = usePast(live, shown);
  useTitle(`${isOnMove ? 'Your turn: ' : ''}${playersText(game)}`);
  useEffect(() => {
    setShown(undefined);
    clearFailure();
  }, [count]);

  const show = (moves: number): void => {
    skipFrames();
    setShown(moves < count ? moves : undefined);
  };
  const addToDraft = async (text: string): Promise<void> => {
    if (!isOnMove) throw new Error('It is not your turn.');
    const { san } = await draft.add(text);
    playMoveSound(san);
    announce(spokenMove(san));
  };
  const play = (text: string): Promise<boolean> => {
    show(count);
    return attempt(() =>
      isSeries ? addToDraft(text) : call('move', { game: game.id, ply: count, moves: [text] }),
    );
  };
  const submit = (): void => void (draft.isComplete && attempt(draft.submit));
  useOnlyMove(
    isOnMove && !draft.isComplete && frame === undefined ? draft.position : undefined,
    play,
  );

  const scene = past
    ? pastScene(past)
    : frame === undefined
      ? presentScene(live, draft, isSeries)
      : playedOutScene(live, frame);
  const bottom = (you.length === 1 && you[0] === 'black') === isFlipped ? 'white' : 'black';
  const at = shown ?? count;
  return (
    <div class="table">
      <h1 class="unseen">{playersText(game)}</h1>
      <PlayerBar live={live} color={opposite(bottom)} place="top" />
      <Board {...scene} orientation={bottom} onMove={play} onPress={skipFrames} />
      <PlayerBar live={live} color={bottom} place="bottom" />
      <div class="panel card stack">
        <p class={`status ${isOnMove ? 'on-move' : ''}`}>{statusText(live, draft, isSeries)}</p>
        {isSeries && isOnMove && (
          <DraftBar draft={draft} undo={() => attempt(draft.undo)} submit={submit} />
        )}
        <Failure text={failure} />
        <Actions game={game} you={you} attempt={attempt} />
        {game.status === 'playing' && you.length > 0 && (
          <MoveInput onMove={play} onEmpty={submit} />
        )}
        <MoveList game={game} isSeries={isSeries} shown={at} onShow={show} />
        <Stepper
          flip={() => setFlipped(!isFlipped)}
          first={at > 0 ? () => show(0) : undefined}
          back={at > 0 ? () => show(at - 1) : undefined}
          next={at < count ? () => show(at + 1) : undefined}
          last={at < count ? () => show(count) : undefined}
        />
        <small>
          {gameKind(game)} ·{' '}
          <a href={`/game/${game.id}.pgn`} download>
            PGN
          </a>{' '}
          · <a href={`/learn/${game.variant}`}>Rules</a>
        </small>
      </div>
    </div>
  );
}

export function GamePage({ rest }: { rest: string }): JSX.Element {
  const { live, error } = useGame(rest);
  return live ? <Table live={live} /> : <Failure text={error} />;
}
