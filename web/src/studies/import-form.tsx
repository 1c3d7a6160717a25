// The field and the button for importing text or a file. An import overwrites nothing: it adds
// chapters to the player's study, or else opens a new board or study.
import type { JSX } from 'preact';
import { useAttempt } from '../common/hooks';
import { addressOf, navigate } from '../common/router';
import { Store, useStore } from '../common/storage';
import { Choice, Failure, announce } from '../common/widgets';
import { studyAddress } from './address';
import { addChapters, createStudy } from './edits';
import { ENCODINGS, EncodingError, readFile } from './files';
import type { Notebook } from './notebook';
import { readChapters } from './reading';
import type { Reading } from './reading';
import { isOnlyPosition } from './snapshot';

export const LANGUAGES: [string | undefined, string][] = [
  [undefined, 'Any'],
  ['english', 'English'],
  ['italian', 'Italian'],
  ['german', 'German'],
];

// More games than this are hardly a study.
const MANY_GAMES = 64;

interface Form {
  text: string;
  language?: string;
  // A file that is not UTF-8 is kept, so that one encoding after another can be tried on it.
  foreign?: { file: File; encoding: string };
  last?: Reading & { study: string };
}

interface Target {
  variant: string; // of text that names none
  notebook?: Notebook;
}

// It outlives the page, since an import leads to another.
const form = new Store<Form>({ text: '' });
const fill = (changes: Partial<Form>): void => form.set({ ...form.value, ...changes });

// PGN is written in English, so it could not be imported again in another language.
export const showInForm = (pgn: string): void => fill({ text: pgn, language: undefined });

function open(reading: Reading, notebook?: Notebook, fileName?: string): void {
  const { chapters, skipped } = reading;
  const label = notebook?.study.label;
  if (notebook && label?.isOwn && !label.isBoard) {
    notebook.open(addChapters(notebook.study, chapters));
    announce(`${chapters.length} added`);
    return fill({ text: skipped[0] ? form.value.text : '', last: { ...reading, study: label.id } });
  }
  const only = chapters.length + skipped.length === 1 && !reading.name ? chapters[0] : undefined;
  if (only && isOnlyPosition(only))
    return navigate(addressOf('/analysis', { variant: only.variant, fen: only.root.fen }));
  const name = reading.name ?? (fileName?.replace(/(\.[a-z\d]{2,3}){1,2}$/i, '') || 'Imported');
  const study = createStudy(chapters, only ? undefined : name);
  fill({ last: { ...reading, study: study.label.id } });
  navigate(studyAddress(study.label));
}

async function importText(text: string, target: Target, fileName?: string): Promise<void> {
  fill({ last: undefined });
  const assumptions = { variant: target.variant, language: form.value.language };
  open(await readChapters(text, assumptions), target.notebook, fileName);
}

async function importFile(file: File, target: Target, encoding?: string): Promise<void> {
  fill({ foreign: encoding ? { file, encoding } : undefined });
  const text = await readFile(file, encoding ?? 'utf-8').catch((error) => {
    if (error instanceof EncodingError && !encoding) fill({ foreign: { file, encoding: 'utf-8' } });
    throw error;
  });
  // What could not be read is shown, to be mended by hand.
  await importText(text, target, file.name).catch((error) => {
    fill({ text });
    throw error;
  });
}

// What the last import into this study has left out or doubted.
export function ImportReport({ study }: { study: string }): JSX.Element | null {
  const { last } = useStore(form);
  if (last?.study !== study) return null;
  const { chapters, skipped, warnings, name } = last;
  const isLibrary =
    !name && chapters.length > MANY_GAMES && chapters.some((c) => c.root.children[0]);
  if (!skipped[0] && !warnings[0] && !isLibrary) return null;
  return (
    <div class="import-report stack" role="alert">
      <div class="row">
        <strong class="grow">
          Imported {chapters.length}
          {skipped[0] && `, skipped ${skipped.length}`}
        </strong>
        <button class="plain" aria-label="Close" onClick={() => fill({ last: undefined })}>
          ×
        </button>
      </div>
      {isLibrary && (
        <p>
          To search and explore so many games, import them into{' '}
          <a href="/games/library">your library</a>.
        </p>
      )}
      <ul tabIndex={0} aria-label="Faults" hidden={!skipped[0] && !warnings[0]}>
        {[...skipped, ...warnings].map((fault, index) => (
          <li key={index}>{fault}</li>
        ))}
      </ul>
    </div>
  );
}

function FileButton({ onOpen }: { onOpen: (file: File) => void }): JSX.Element {
  const take = ({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void => {
    if (input.files?.[0]) onOpen(input.files[0]);
    input.value = ''; // or choosing the same file again would be no change
  };
  return (
    <label class="button">
      Open a file
      <input
        class="unseen"
        type="file"
        accept=".pgn,.fen,.epd,.txt,.zst,.gz,.bz2,.xz"
        onChange={take}
      />
    </label>
  );
}

export function ImportForm({ children, ...target }: Target & { children: string }): JSX.Element {
  const { text, language, foreign, last } = useStore(form);
  const [failure, attempt] = useAttempt();
  return (
    <>
      <label>
        Paste a FEN or PGN, or type a game
        <textarea
          rows={3}
          spellcheck={false}
          value={text}
          onInput={(event) => fill({ text: event.currentTarget.value })}
        />
      </label>
      <Failure text={failure} />
      {foreign && (failure || last?.study === target.notebook?.study.label.id) && (
        <Choice
          legend={`Encoding of ${foreign.file.name}`}
          options={ENCODINGS}
          value={foreign.encoding}
          isGrid
          onChange={(encoding) => attempt(() => importFile(foreign.file, target, encoding))}
        />
      )}
      <div class="actions">
        <button
          class="primary"
          disabled={!text.trim()}
          onClick={() => attempt(() => importText(text, target))}
        >
          Import
        </button>
        <FileButton onOpen={(file) => attempt(() => importFile(file, target))} />
      </div>
      <Choice
        legend="Language of the piece letters"
        options={LANGUAGES}
        value={language}
        onChange={(chosen) => fill({ language: chosen })}
      />
      <small>
        {children} A large file of games belongs in <a href="/games/library">your library</a>.
      </small>
    </>
  );
}
