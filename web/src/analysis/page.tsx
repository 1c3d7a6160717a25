// The one board for analysing and solving: a tree of moves, and the panels that stand beside it.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Board } from '../board/board';
import { MoveInput } from '../board/move-input';
import { useShortcuts, useTitle } from '../common/hooks';
import { fenFields, opposite } from '../common/notation';
import { queryValue } from '../common/router';
import { Failure, PageFailure } from '../common/widgets';
import { mateText, positionText } from '../common/wording';
import { ReviewPanel, TurnVerdict } from '../review/panel';
import { SolvePanel } from '../solve/panel';
import { SeriesSolvePanel } from '../solve/series-panel';
import { needsSearch } from '../solve/use-solver';
import { verdictText } from '../solve/wording';
import { useNotebook } from '../studies/notebook';
import type { Notebook } from '../studies/notebook';
import { SaveState, StudyPanel } from '../studies/panel';
import { TreeStepper, TreeView } from '../tree/tree-view';
import { EditBar, UndoButtons } from './edit-bar';
import { EnginePanel, EvaluationBar } from './engine';
import { ExplorerPanel } from './explorer';
import { NotesPanel } from './notes';
import { PlayerBar } from './players';
import { Tabs } from './tabs';
import { useDesk } from './use-desk';
import type { Arrival, Desk } from './use-desk';

function BoardColumn({ notebook, engine, drawing, arrows }: Desk): JSX.Element {
  const { tree, cursor, bottom } = notebook;
  const { node } = cursor;
  return (
    <div class={`board-column ${drawing.pen ? 'drawing' : ''}`}>
      <PlayerBar tree={tree} node={node} color={opposite(bottom)} />
      <Board
        fen={node.fen}
        position={cursor.position}
        orientation={bottom}
        player={drawing.pen ? undefined : fenFields(node.fen).side}
        lastMove={node.uci}
        arrows={arrows}
        shapes={drawing.shapes}
        onMove={cursor.play}
        onPress={drawing.press}
        onDraw={drawing.draw}
      >
        {engine.isOn && <EvaluationBar fen={node.fen} report={engine.value} bottom={bottom} />}
      </Board>
      <PlayerBar tree={tree} node={node} color={bottom} />
    </div>
  );
}

// What is proved: in a series game a mate, by the solver or else by the engine.
function provedText({ notebook, variant, solver, seriesSolver, engine }: Desk): string | undefined {
  const { side } = fenFields(notebook.cursor.node.fen);
  const { knowledge } = solver;
  if (knowledge)
    return !needsSearch(knowledge) && knowledge.moves.length > 0
      ? verdictText(knowledge, side)
      : undefined;
  const { verdict, wins_in } = seriesSolver.solution ?? {};
  const mate = wins_in ? (verdict === 'win' ? wins_in : -wins_in) : engine.value?.lines[0]?.mate;
  return variant.series && mate
    ? mateText(mate > 0 ? side : opposite(side), Math.abs(mate))
    : undefined;
}

function Status(desk: Desk): JSX.Element {
  const { position } = desk.notebook.cursor;
  const proved = provedText(desk);
  return (
    <div class="standing">
      <p class="status">{position ? positionText(position, desk.variant.series) : '\u00a0'}</p>
      {proved && (
        <button class="tag" title="See the proof" onClick={() => desk.panels.open('Solve')}>
          {proved}
        </button>
      )}
    </div>
  );
}

function MovesColumn(desk: Desk): JSX.Element {
  const { notebook, variant, engine, review, threat, proved } = desk;
  const { tree, cursor, revision, flip } = notebook;
  return (
    <div class="moves-column card stack">
      <div class="save-line">
        <SaveState notebook={notebook} />
      </div>
      <EnginePanel
        cursor={cursor}
        report={engine.value}
        hasChances={variant.chances}
        isOn={engine.isOn}
        onSwitch={engine.setOn}
      />
      <TreeView
        tree={tree}
        revision={revision}
        current={cursor.node}
        isSeries={variant.series}
        onChoose={cursor.go}
      />
      {threat && (
        <p class="threat-card" role="status">
          <strong>This series allows mate:</strong> {threat.san.join(' ')}
        </p>
      )}
      <TurnVerdict notebook={notebook} review={review} />
      <Failure text={cursor.failure ?? engine.error} />
      <TreeStepper root={tree.root} cursor={cursor} onward={proved} onFlip={flip} />
      <div class="entry">
        <MoveInput onMove={cursor.play} />
        <UndoButtons {...notebook} />
      </div>
      <EditBar notebook={notebook} />
    </div>
  );
}

function ToolsColumn(desk: Desk): JSX.Element {
  const { notebook, variant, panels, solver, review, drawing, point } = desk;
  const { tree, cursor } = notebook;
  useShortcuts({
    c: () => {
      panels.open('Notes');
      requestAnimationFrame(() => document.getElementsByName('comment')[0]?.focus());
    },
  });
  const contents = {
    Explorer: (
      <ExplorerPanel
        variant={variant.name}
        cursor={cursor}
        hasSolver={variant.solver}
        knowledge={solver.knowledge}
        onPoint={point}
      />
    ),
    Solve: variant.series_solver ? (
      <SeriesSolvePanel tree={tree} cursor={cursor} solver={desk.seriesSolver} check={desk.check} />
    ) : (
      <SolvePanel tree={tree} cursor={cursor} solver={solver} onPoint={point} />
    ),
    Notes: <NotesPanel notebook={notebook} drawing={drawing} />,
    Review: <ReviewPanel notebook={notebook} review={review} />,
    Study: <StudyPanel notebook={notebook} />,
  };
  return <Tabs {...panels} panels={contents} />;
}

function Analysis({ notebook, arrival }: { notebook: Notebook; arrival: Arrival }): JSX.Element {
  const desk = useDesk(notebook, arrival);
  return (
    <div class="analysis">
      <h1 class="unseen">Analysis</h1>
      <BoardColumn {...desk} />
      <Status {...desk} />
      <MovesColumn {...desk} />
      <ToolsColumn {...desk} />
    </div>
  );
}

// A study's own link shows its chapters. That of a chapter, as after a reload, keeps the panel.
function arrivalAtAddress(): Arrival {
  const { pathname } = location;
  if (pathname === '/solve') return { tab: 'Solve', startsSearch: !!queryValue('start') };
  return { tab: /^\/study\/[^/]+$/.test(pathname) ? 'Study' : undefined, startsSearch: false };
}

export function AnalysisPage(): JSX.Element {
  useTitle('Analysis');
  // The notebook soon writes an address of its own.
  const [arrival] = useState(arrivalAtAddress);
  const { notebook, error } = useNotebook();
  return notebook ? (
    <Analysis notebook={notebook} arrival={arrival} />
  ) : (
    <PageFailure text={error} />
  );
}
