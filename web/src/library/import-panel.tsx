// The ways into the library: files, a lichess name and pasted text.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ImportFormat } from '../api/library';
import { useSession } from '../api/session';
import { useAttempt, useLatest } from '../common/hooks';
import { Store, recall, remember, useStore } from '../common/storage';
import { Failure } from '../common/widgets';
import { LANGUAGES } from '../studies/import-form';
import { ImportStatus } from './import-status';
import { imports, startImport } from './imports';
import { lichessName } from './lichess';
import { FilesButton, Select, isNarrow } from './widgets';

// It outlives the page, so that a look elsewhere does not lose what was pasted.
const pasted = new Store('');

// Takes files that are dropped anywhere on the page. Returns whether some hover over it.
function useDroppedFiles(onDrop: (files: File[]) => void): boolean {
  const [isOver, setOver] = useState(false);
  const latest = useLatest(onDrop);
  useEffect(() => {
    const types = ['dragover', 'dragleave', 'drop'] as const;
    const listen = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover');
      if (event.type === 'drop') latest.current([...event.dataTransfer.files]);
    };
    types.forEach((type) => addEventListener(type, listen));
    return () => types.forEach((type) => removeEventListener(type, listen));
  }, []);
  return isOver;
}

function LichessForm(): JSX.Element {
  const { key } = useSession();
  const [text, setText] = useState(() => recall<string>('lichess-name') ?? '');
  const [failure, attempt] = useAttempt();
  const begin = (): Promise<void> => {
    const lichess = lichessName(text);
    const name = `${lichess} on lichess`;
    const earlier = imports.value.find((job) => job.name === name && job.key === key);
    remember('lichess-name', lichess);
    if (earlier?.isOver) earlier.dismiss();
    if (earlier?.isOver !== false) startImport(name, { lichess }, key);
    return Promise.resolve();
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    void attempt(begin);
  };
  return (
    <form onSubmit={submit}>
      <div class="row">
        <label class="grow">
          Name on lichess
          <input
            autocomplete="off"
            autocapitalize="off"
            spellcheck={false}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <button disabled={!text.trim()}>Fetch</button>
      </div>
      <Failure text={failure} />
    </form>
  );
}

function PasteForm({ format }: { format: ImportFormat }): JSX.Element {
  const { key } = useSession();
  const text = useStore(pasted);
  return (
    <details open={!!pasted.value || undefined}>
      <summary>Paste games</summary>
      <div class="stack">
        <textarea
          aria-label="Games as PGN"
          rows={5}
          spellcheck={false}
          value={text}
          onInput={(event) => pasted.set(event.currentTarget.value)}
        />
        <button
          disabled={!text.trim()}
          onClick={() => startImport('Pasted text', { text: new Blob([text]), format }, key)}
        >
          Import
        </button>
      </div>
    </details>
  );
}

function Assumptions(props: {
  format: ImportFormat;
  onChange: (format: ImportFormat) => void;
}): JSX.Element {
  const { format, onChange } = props;
  const { variants } = useSession();
  return (
    <details>
      <summary>Variant and language</summary>
      <div class="stack">
        <Select
          label="Games without a Variant tag are"
          options={variants.map(({ name, title }) => [name, title])}
          value={format.variant ?? variants[0]?.name}
          onChange={(variant) => onChange({ ...format, variant })}
        />
        <Select
          label="Language of the piece letters"
          options={LANGUAGES.map(([name = '', title]) => [name, title])}
          value={format.language}
          onChange={(language) => onChange({ ...format, language: language || undefined })}
        />
      </div>
    </details>
  );
}

export function ImportPanel(props: {
  isNeeded: boolean;
  children?: ComponentChildren;
}): JSX.Element {
  const { key } = useSession();
  // With an encoding named, the server stops at other text, where it would store garbled names.
  const [format, setFormat] = useState<ImportFormat>({ encoding: 'utf-8' });
  const take = (files: File[]): void =>
    files.forEach((text) => startImport(text.name, { text, format }, key));
  const isOver = useDroppedFiles(take);
  // On a phone it stands above the games, so it begins folded unless there are none.
  const [isOpen, setOpen] = useState(() => !isNarrow());
  useEffect(() => setOpen((was) => was || props.isNeeded), [props.isNeeded]);
  return (
    <section class={`card stack import ${isOver ? 'takes-drop' : ''}`} aria-label="Add games">
      <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <h2>Add games</h2>
        </summary>
        <div class="stack">
          <LichessForm />
          <FilesButton onChoose={take}>Choose PGN files</FilesButton>
          <small>Or drop them here: any size, compressed too.</small>
          <PasteForm format={format} />
          <Assumptions format={format} onChange={setFormat} />
          {props.children}
        </div>
      </details>
      <ImportStatus />
    </section>
  );
}
