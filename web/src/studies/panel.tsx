// The study around the board: its name, chapters and link, and import and export.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { sharedLink } from '../api/session';
import { useAttempt } from '../common/hooks';
import { diagramAddress, openPrintable } from '../common/pictures';
import { addressOf, navigate } from '../common/router';
import { CopyField, Failure, VariantChoice } from '../common/widgets';
import { turnTo } from '../tree/turns';
import { studyAddress } from './address';
import { ChapterList, ChapterSettings, ChapterStepper, NewChapter } from './chapters';
import { changeHeading, createStudy, discardAsStep, renameStudy } from './edits';
import { download } from './files';
import { ImportForm, ImportReport, showInForm } from './import-form';
import { boardName } from './naming';
import type { Notebook } from './notebook';
import type { StudyCopy } from './study-copy';
import { Fold, NameForm, deleteAfterAsking } from './widgets';
import { chaptersPgn } from './writing';

type Props = { notebook: Notebook };

function Export({ notebook: { study, chapter, bottom } }: Props): JSX.Element {
  const [failure, attempt] = useAttempt();
  const { isBoard, name } = study.label;
  const one = (): Promise<string> => chaptersPgn(study, chapter.now ? [chapter.now] : [], bottom);
  const [isWriting, setWriting] = useState(false);
  const saveAll = async (): Promise<void> => {
    setWriting(true);
    const all = study.loadAll().then((snapshots) => chaptersPgn(study, snapshots, bottom));
    download(await all.finally(() => setWriting(false)), isBoard ? 'analysis' : name);
  };
  const saveOne = async (): Promise<void> =>
    download(await one(), `${name} - ${chapter.heading?.name}`);
  return (
    <>
      <div class="actions">
        {isBoard && <button onClick={() => attempt(() => one().then(showInForm))}>Show PGN</button>}
        <button onClick={() => attempt(saveAll)}>Download PGN</button>
        {!isBoard && <button onClick={() => attempt(saveOne)}>Download chapter</button>}
        <button onClick={() => attempt(() => openPrintable(one()))}>Page to print</button>
      </div>
      {isWriting && <progress aria-label="Writing the PGN" />}
      <Failure text={failure} />
    </>
  );
}

function Position({ notebook: { tree, cursor, bottom } }: Props): JSX.Element {
  const place = { variant: tree.variant, fen: cursor.node.fen };
  const turn = turnTo(cursor.node);
  const moves = turn.map(({ uci = '' }) => uci);
  const diagram = diagramAddress(tree.variant, turn[0]?.parent?.fen ?? place.fen, bottom, moves);
  return (
    <>
      <CopyField label="FEN" text={place.fen} />
      <CopyField label="Link to this position" text={sharedLink(addressOf('/analysis', place))} />
      <div class="actions">
        <a class="button" href={addressOf('/editor', place)}>
          Edit this position
        </a>
        <a class="button" href={addressOf('/', place)}>
          Play from here
        </a>
        <a class="button" href={diagram} target="_blank">
          Diagram
        </a>
      </div>
    </>
  );
}

function BoardPanel({ notebook }: Props): JSX.Element {
  const { study, chapter, tree, bottom } = notebook;
  const save = async (name: string): Promise<void> => {
    if (bottom !== chapter.now?.orientation)
      await changeHeading(study, chapter, { orientation: bottom });
    await renameStudy(study, name);
  };
  return (
    <>
      <NameForm
        label="Name of a new study"
        action="Save as a study"
        suggestion={chapter.now ? boardName(chapter.now) : ''}
        onSubmit={save}
      />
      <ImportForm variant={tree.variant} notebook={notebook}>
        An import opens another board.
      </ImportForm>
      <Export notebook={notebook} />
      <Position notebook={notebook} />
      <VariantChoice value={tree.variant} address="/analysis?variant=" />
    </>
  );
}

function Sharing({ study }: { study: StudyCopy }): JSX.Element {
  const [failure, attempt] = useAttempt();
  const share = (shared: boolean) => () =>
    attempt(() => study.change(() => study.ask('share_study', { study: study.label.id, shared })));
  return (
    <>
      {study.share ? (
        <>
          <CopyField label="Read-only link" text={sharedLink(`/study/${study.share}`)} />
          <button onClick={share(false)}>Stop sharing</button>
        </>
      ) : (
        <>
          <small>
            Only you can see this study. Whoever has its link can read it, but not edit.
          </small>
          <button onClick={share(true)}>Share by link</button>
        </>
      )}
      <Failure text={failure} />
    </>
  );
}

function StudySettings({ study }: { study: StudyCopy }): JSX.Element {
  const [failure, attempt] = useAttempt();
  const remove = async (): Promise<void> => {
    if (await deleteAfterAsking(study, study.label.name)) navigate('/studies');
  };
  return (
    <>
      <NameForm
        label="Study's name"
        action="Rename study"
        name={study.label.name}
        onSubmit={(name) => renameStudy(study, name)}
      />
      <button onClick={() => attempt(remove)}>Delete study</button>
      <Failure text={failure} />
    </>
  );
}

function OwnerTools({ notebook }: Props): JSX.Element {
  const { study } = notebook;
  return (
    <div>
      <Fold title="Add a chapter">
        <NewChapter notebook={notebook} />
        <ImportForm variant={notebook.tree.variant} notebook={notebook}>
          An import adds chapters.
        </ImportForm>
      </Fold>
      <Fold title="Edit this chapter">
        <ChapterSettings notebook={notebook} />
      </Fold>
      <Fold title="Share and export">
        <Sharing study={study} />
        <Export notebook={notebook} />
        <Position notebook={notebook} />
      </Fold>
      <Fold title="Edit the study">
        <StudySettings study={study} />
      </Fold>
    </div>
  );
}

function ReaderTools({ notebook }: Props): JSX.Element {
  const { study } = notebook;
  const [failure, attempt] = useAttempt();
  const copy = async (): Promise<void> => {
    const own = createStudy(await study.loadAll(), study.label.name);
    study.discardEdits();
    navigate(studyAddress(own.label));
  };
  return (
    <>
      <small>This study is shared with you. Your own moves and notes stay in this browser.</small>
      <div class="actions">
        <button class="primary" onClick={() => attempt(copy)}>
          Save a copy
        </button>
        {study.unsaved[0] && (
          <button onClick={() => discardAsStep(study)}>Discard my changes</button>
        )}
      </div>
      <Failure text={failure} />
      <Export notebook={notebook} />
      <Position notebook={notebook} />
    </>
  );
}

export function StudyPanel({ notebook }: Props): JSX.Element {
  const { id, name, isBoard, isOwn } = notebook.study.label;
  return (
    <>
      <ImportReport study={id} />
      {isBoard ? (
        <BoardPanel notebook={notebook} />
      ) : (
        <>
          <div class="row study-name">
            <h2 class="grow">{name}</h2>
            <a class="button" href={addressOf('/drill', { study: id })}>
              Drill
            </a>
          </div>
          <ChapterList notebook={notebook} />
          {isOwn ? <OwnerTools notebook={notebook} /> : <ReaderTools notebook={notebook} />}
        </>
      )}
    </>
  );
}

function stateOf({ label, unsaved, outage, isKept, updated }: StudyCopy): string {
  if (!label.isOwn) return updated ? 'Read-only' : 'No longer shared';
  if (!unsaved[0]) return isKept ? 'Saved' : '';
  return outage || unsaved.some(({ refusal }) => refusal) ? 'Not saved' : 'Saving…';
}

// What the user must know, or work might be lost.
function troubleOf({ unsaved, outage, complaint }: StudyCopy): string | undefined {
  const refusal = unsaved.find((chapter) => chapter.refusal)?.refusal;
  const cause = refusal ? `The server refuses it: ${refusal}.` : unsaved[0] && outage;
  if (unsaved.some(({ isDraftKept }) => !isDraftKept))
    return `${cause ?? ''} This browser's storage is full, so keep this page open until your work is saved.`;
  return complaint ?? (cause && `${cause} Your work is kept in this browser meanwhile.`);
}

// One line, always in view: the chapter's name, and whether all is saved.
export function SaveState({ notebook }: Props): JSX.Element {
  const { study, chapter, failure } = notebook;
  const { isBoard, name } = study.label;
  useEffect(() => {
    if (!isBoard) document.title = `${name} · Tremolo`;
  }, [isBoard, name]);
  return (
    <div class="save-state">
      <div>
        <bdi>{isBoard ? 'Analysis board' : chapter.heading?.name}</bdi>
        <small role="status">{stateOf(study)}</small>
        {study.chapters[1] && <ChapterStepper notebook={notebook} />}
      </div>
      <Failure text={troubleOf(study) ?? failure} />
    </div>
  );
}
