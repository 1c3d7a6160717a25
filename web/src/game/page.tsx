import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import type { Color, Game, GameView } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { gameKind } from '../common/game-list';
import { useSettled, useShortcuts, useTitle } from '../common/hooks';
import { opposite } from '../common/notation';
import { useDraft } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { Failure, PageFailure, Stepper } from '../common/widgets';
import { endingText, playersText, turnText } from '../common/wording';
import { useSafety } from '../safety/use-safety';
import type { SafetyCheck } from '../safety/use-safety';
import { Actions } from './actions';
import { MateWarningCard } from './mate-warning';
import { Offers } from './offers';
import { draftName } from './own-games';
import { MoveList, PlayerBar } from './panels';
import { SafetyBar, allowsHelp, threatOnBoard } from './safety';
import { LastSeriesButton, SeriesMoves } from './series';
import { useGame } from './use-game';
import type { LiveGame } from './use-game';
import { useScene } from './use-scene';
import type { Scene } from './use-scene';
import { useTurn } from './use-turn';
import type { Turn } from './use-turn';

// A quick reply needs no word.
const SLOW_MS = 300;

function statusText({ game, you }: GameView, draft: Draft, isSeries: boolean): string {
  if (game.status === 'waiting')
    return you.length > 0
      ? 'Waiting for an opponent'
      : `Join as ${game.players.white ? 'Black' : 'White'}: ${gameKind(game)}`;
  if (game.status === 'over') return endingText(game, you);
  if (draft.isComplete) return 'The series is ready to submit';
  const isYours = you.length === 1 && you.includes(game.position.side);
  return turnText(draft.position, isSeries, isYours ? 'Your turn' : undefined);
}

function Status({ scene, turn, text }: { scene: Scene; turn: Turn; text: string }): JSX.Element {
  if (!scene.isEarlier) return <p class={`status ${turn.isOwn ? 'on-move' : ''}`}>{text}</p>;
  return (
    <p class="status earlier">
      Earlier position
      <button onClick={() => scene.show(Infinity)}>
        {turn.isOwn ? 'Back to your turn' : 'Back to the game'}
      </button>
    </p>
  );
}

function DraftButtons({ draft, turn }: { draft: Draft; turn: Turn }): JSX.Element {
  const { warning, isSending, undo, submit } = turn;
  const canUndo = (draft.moves.length > 0 || draft.isWaiting) && !isSending;
  const canSubmit = draft.isComplete && !isSending;
  useShortcuts({ u: undo, Backspace: undo, s: submit });
  return (
    <>
      <button title="Undo (u)" disabled={!canUndo} onClick={undo}>
        Undo
      </button>
      <button title="Submit (s)" class="primary" disabled={!canSubmit} onClick={submit}>
        {warning.mate ? 'Play it anyway' : 'Submit'}
      </button>
    </>
  );
}

function GameStepper(props: { scene: Scene; count: number; flip: () => void }): JSX.Element {
  const { scene, count, flip } = props;
  const { shown, show } = scene;
  const to = (target: number): (() => void) | undefined =>
    target !== shown && target >= 0 && target <= count ? () => show(target) : undefined;
  const last = scene.isEarlier ? () => show(count) : undefined;
  return (
    <Stepper flip={flip} first={to(0)} back={to(shown - 1)} next={to(shown + 1)} last={last} />
  );
}

function GameLinks({
  game,
  ply,
  bottom,
}: {
  game: Game;
  ply: number;
  bottom: string;
}): JSX.Element {
  return (
    <small>
      {gameKind(game)} ·{' '}
      <a href={`/game/${game.id}.pgn`} download>
        PGN
      </a>{' '}
      ·{' '}
      <a href={`/game/${game.id}.svg?orientation=${bottom}&ply=${ply}`} target="_blank">
        Diagram
      </a>{' '}
      ·{' '}
      <a href={`/game/${game.id}.html?orientation=${bottom}`} target="_blank">
        Print
      </a>{' '}
      · <a href={`/learn/${game.variant}`}>Rules</a>
    </small>
  );
}

interface PanelProps {
  live: LiveGame;
  draft: Draft;
  scene: Scene;
  turn: Turn;
  check: SafetyCheck;
  bottom: Color;
  flip: () => void;
}

// What a player needs during a turn comes first, so that a phone shows it with the board.
function GamePanel({ live, draft, scene, turn, check, bottom, flip }: PanelProps): JSX.Element {
  const { game, you } = live;
  const { series: isSeries, mate_finder } = variantNamed(game.variant);
  const isPlaying = game.status === 'playing' && you.length > 0;
  const canAsk = mate_finder && turn.isOwn && allowsHelp(live);
  const isSlow = useSettled(turn.isSending, String(turn.isSending), SLOW_MS) && turn.isSending;
  const status = isSlow
    ? `Sending your ${isSeries ? 'series' : 'move'}…`
    : statusText(live, draft, isSeries);
  const actions = <Actions game={game} you={you} attempt={turn.attempt} />;
  return (
    <div class="panel card stack">
      <Status scene={scene} turn={turn} text={status} />
      {game.status !== 'waiting' && (
        <div class="turn-controls">
          <GameStepper scene={scene} count={game.moves.length} flip={flip} />
          {isSeries && isPlaying && <DraftButtons draft={draft} turn={turn} />}
        </div>
      )}
      <Offers game={game} you={you} attempt={turn.attempt} />
      <Failure text={turn.failure} />
      {turn.warning.mate && <MateWarningCard warning={turn.warning} onTakeBack={turn.takeBack} />}
      {game.status !== 'playing' && actions}
      <SeriesMoves scene={scene} />
      {isSeries && turn.isOwn && game.turns.length < 2 && (
        <small>Your series stays private until you submit it.</small>
      )}
      {canAsk && <SafetyBar view={live} draft={draft} scene={scene} check={check} />}
      {game.status === 'playing' && actions}
      {isPlaying && <MoveInput onMove={turn.play} onEmpty={turn.submit} />}
      <MoveList game={game} isSeries={isSeries} shown={scene.shown} onShow={scene.show} />
      <GameLinks game={game} ply={scene.shown} bottom={bottom} />
    </div>
  );
}

function GameScreen({ live }: { live: LiveGame }): JSX.Element {
  const { game, you } = live;
  const isSeries = variantNamed(game.variant).series;
  const [isFlipped, setFlipped] = useState(false);
  const draft = useDraft({
    position: game.position,
    // Where the rule may be waived, the last move would wait for that search on the player's clock.
    ten_series: game.ten_series && !variantNamed(game.variant).ten_series,
    isOpen: game.status === 'playing',
    isPatient: true,
    storageName: draftName(game.id),
  });
  const scene = useScene(live, draft);
  const turn = useTurn(live, draft, scene, isSeries);
  useTitle(`${turn.isOwn ? 'Your turn: ' : ''}${playersText(game)}`);
  useShortcuts({ l: scene.toggleLast });
  const bottom = (you.length === 1 && you[0] === 'black') === isFlipped ? 'white' : 'black';
  const check = useSafety(draft.position.fen);
  const warned = scene.isPresent && turn.warning.isShown ? turn.warning.mate : undefined;
  const threat = threatOnBoard(game, scene, check) ?? warned?.moves;
  const arrows = threat ? numberedArrows(threat, 'threat', scene.board.fen) : scene.board.arrows;
  const tools = isSeries && <LastSeriesButton scene={scene} />;
  return (
    <div class={`table game ${scene.isEarlier ? 'in-past' : ''}`}>
      <h1 class="unseen">{playersText(game)}</h1>
      <PlayerBar live={live} color={opposite(bottom)} place="top" series={scene.series} />
      <Board {...scene.board} {...{ arrows, tools }} orientation={bottom} onMove={turn.play} />
      <PlayerBar live={live} color={bottom} place="bottom" series={scene.series} />
      <GamePanel
        {...{ live, draft, scene, turn, check, bottom }}
        flip={() => setFlipped(!isFlipped)}
      />
    </div>
  );
}

export function GamePage({ rest }: { rest: string }): JSX.Element {
  const { live, error } = useGame(rest);
  return live ? <GameScreen live={live} /> : <PageFailure text={error} />;
}
