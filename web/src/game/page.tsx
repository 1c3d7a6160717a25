import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { variantNamed } from '../api/session';
import type { Game, GameView } from '../api/types';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { numberedArrows } from '../board/overlay';
import { gameKind } from '../common/game-list';
import { useShortcuts, useTitle } from '../common/hooks';
import { opposite } from '../common/notation';
import { useDraft } from '../common/use-draft';
import type { Draft } from '../common/use-draft';
import { Failure, PageFailure, Stepper } from '../common/widgets';
import { playersText, resultText, turnText } from '../common/wording';
import { useSafety } from '../safety/use-safety';
import { Actions } from './actions';
import { MateWarningCard } from './mate-warning';
import { MoveList, PlayerBar } from './panels';
import { SafetyBar, allowsHelp, threatOnBoard } from './safety';
import { useGame } from './use-game';
import type { LiveGame } from './use-game';
import { useScene } from './use-scene';
import type { Scene } from './use-scene';
import { useTurn } from './use-turn';
import type { Turn } from './use-turn';

function statusText({ game, you }: GameView, draft: Draft, isSeries: boolean): string {
  if (game.status === 'waiting') return 'Waiting for an opponent';
  if (game.status === 'over') return resultText(game.result, game.reason);
  if (draft.isComplete) return 'The series is ready to submit';
  const isYours = you.length === 1 && you.includes(game.position.side);
  return turnText(draft.position, isSeries, isYours ? 'Your turn' : undefined);
}

function DraftBar({ draft, turn }: { draft: Draft; turn: Turn }): JSX.Element {
  const { warning, undo, submit } = turn;
  useShortcuts({ u: undo, Backspace: undo, s: submit });
  const moves = draft.moves.map((move) => move.san).join(' ');
  return (
    <>
      <div class="actions">
        <button title="Undo (u)" disabled={!moves} onClick={undo}>
          Undo
        </button>
        <button title="Submit (s)" class="primary" disabled={!draft.isComplete} onClick={submit}>
          {warning.mate ? 'Play it anyway' : 'Submit'}
        </button>
      </div>
      {warning.mate && <MateWarningCard warning={warning} onTakeBack={turn.takeBack} />}
      <p>{moves || <small>Your series stays private until you submit it.</small>}</p>
    </>
  );
}

function GameStepper({
  scene: { shown, show },
  count,
  flip,
}: {
  scene: Scene;
  count: number;
  flip: () => void;
}): JSX.Element {
  const to = (target: number): (() => void) | undefined =>
    target !== shown && target >= 0 && target <= count ? () => show(target) : undefined;
  return (
    <Stepper flip={flip} first={to(0)} back={to(shown - 1)} next={to(shown + 1)} last={to(count)} />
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

function GameScreen({ live }: { live: LiveGame }): JSX.Element {
  const { game, you } = live;
  const isSeries = variantNamed(game.variant).series;
  const [isFlipped, setFlipped] = useState(false);
  const draft = useDraft({
    position: game.position,
    // Where the rule may be waived, the last move would wait for that search on the player's clock.
    ten_series: game.ten_series && !variantNamed(game.variant).ten_series,
    isOpen: game.status === 'playing',
    storageName: `draft ${game.id}`,
  });
  const scene = useScene(live, draft, isSeries);
  const turn = useTurn(live, draft, scene, isSeries);
  useTitle(`${turn.isOwn ? 'Your turn: ' : ''}${playersText(game)}`);
  const bottom = (you.length === 1 && you[0] === 'black') === isFlipped ? 'white' : 'black';
  const check = useSafety(draft.position.fen);
  const warned = scene.isPresent && turn.warning.isShown ? turn.warning.mate : undefined;
  const threat = threatOnBoard(game, scene, check) ?? warned?.moves;
  const arrows = threat ? numberedArrows(threat, 'threat') : scene.board.arrows;
  const canAsk = variantNamed(game.variant).mate_finder && turn.isOwn && allowsHelp(live);
  return (
    <div class="table">
      <h1 class="unseen">{playersText(game)}</h1>
      <PlayerBar live={live} color={opposite(bottom)} place="top" />
      <Board {...scene.board} arrows={arrows} orientation={bottom} onMove={turn.play} />
      <PlayerBar live={live} color={bottom} place="bottom" />
      <div class="panel card stack">
        <p class={`status ${turn.isOwn ? 'on-move' : ''}`}>{statusText(live, draft, isSeries)}</p>
        {isSeries && turn.isOwn && <DraftBar draft={draft} turn={turn} />}
        <Failure text={turn.failure} />
        {game.status === 'playing' && you.length > 0 && (
          <MoveInput onMove={turn.play} onEmpty={turn.submit} />
        )}
        {canAsk && <SafetyBar view={live} draft={draft} scene={scene} check={check} />}
        <Actions game={game} you={you} attempt={turn.attempt} />
        <MoveList game={game} isSeries={isSeries} shown={scene.shown} onShow={scene.show} />
        <GameStepper scene={scene} count={game.moves.length} flip={() => setFlipped(!isFlipped)} />
        <GameLinks game={game} ply={scene.shown} bottom={bottom} />
      </div>
    </div>
  );
}

export function GamePage({ rest }: { rest: string }): JSX.Element {
  const { live, error } = useGame(rest);
  return live ? <GameScreen live={live} /> : <PageFailure text={error} />;
}
