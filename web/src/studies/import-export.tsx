// Import and export of positions and games, as text, files and links.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { MAX_MESSAGE_BYTES, call, post } from '../api/connection';
import { sharedLink, variantNamed } from '../api/session';
import { useAttempt } from '../common/hooks';
import { fenFields } from '../common/notation';
import { addressOf } from '../common/router';
import { Choice, CopyField, Failure, VariantChoice } from '../common/widgets';
import { messageOf } from '../common/wording';
import { treeOfFen } from '../tree/load';
import { treeFromPgn, treeToPgn } from '../tree/tree';
import type { Node, Tree } from '../tree/tree';

const ENCODINGS: [string, string][] = [
  ['utf-8', 'UTF-8'],
  ['windows-1252', 'Western (Latin-1)'],
  ['windows-1250', 'Central European'],
  ['windows-1251', 'Cyrillic'],
  ['utf-16le', 'UTF-16'],
];

// How each kind of compressed file begins. pzstd puts a frame of its own first.
const SIGNATURES: [compression: string, start: string][] = [
  ['zstd', '\x28\xb5\x2f\xfd'],
  ['zstd', '\x50\x2a\x4d\x18'],
  ['gzip', '\x1f\x8b'],
  ['bzip2', 'BZh'],
  ['xz', '\xfd7zXZ'],
];

// In base 64, three bytes take four.
const MAX_PACKED_BYTES = 0.74 * MAX_MESSAGE_BYTES;

export class EncodingError extends Error {}

const binaryText = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => String.fromCharCode(byte)).join('');

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());

async function unpacked(file: File): Promise<Uint8Array> {
  const head = binaryText(await bytesOf(file.slice(0, 8)));
  const compression = SIGNATURES.find(([, start]) => head.startsWith(start))?.[0];
  if (head.startsWith('PK\x03\x04')) throw new Error('it is a zip archive; unpack it first');
  if (file.size > (compression ? MAX_PACKED_BYTES : MAX_MESSAGE_BYTES))
    throw new Error(`${compression ? 'unpacked, ' : ''}it is larger than the limit of 1 MB`);
  const bytes = await bytesOf(file);
  if (!compression) return bytes;
  const { base64 } = await post('unpack', { compression, base64: btoa(binaryText(bytes)) });
  return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
}

async function readFile(file: File, encoding: string): Promise<string> {
  const bytes = await unpacked(file).catch((error) => {
    throw new Error(`${file.name}: ${messageOf(error)}`);
  });
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const [sound = ''] = new TextDecoder(encoding).decode(bytes).split('\ufffd', 1);
    const place = `${file.name}, line ${sound.split('\n').length}`;
    throw new EncodingError(
      `${place}: this is not ${encoding.toUpperCase()} text. Choose the file's encoding.`,
    );
  }
}

function download(pgn: string): void {
  const address = URL.createObjectURL(new Blob([pgn], { type: 'application/x-chess-pgn' }));
  Object.assign(document.createElement('a'), { href: address, download: 'analysis.pgn' }).click();
  URL.revokeObjectURL(address);
}

// A line that begins as a board does, even a faulty one. `read_pgn` finds a FEN in any other text.
const looksLikeFen = (text: string): boolean => /^\s*([kqrbnp\d~]+\/){3}.*\s*$/i.test(text);

const LANGUAGES: [string | undefined, string][] = [
  [undefined, 'Any'],
  ['english', 'English'],
  ['italian', 'Italian'],
  ['german', 'German'],
];

// Text that names no variant is read as the current one, unless its board has another size.
function variantFor(source: string, { variant }: Tree): string | undefined {
  const board = /(?:\/[kqrbnp\d~]{1,32}){7,15}/i.exec(source)?.[0];
  return !board || fenFields(board).size === variantNamed(variant).size ? variant : undefined;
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

interface Props {
  tree: Tree;
  node: Node;
  onLoad: (tree: Tree) => void;
}

interface Importer {
  nextGame?: number;
  warning?: string | null;
  load: (source: string, number?: number) => Promise<void>;
}

function useImporter({ tree, onLoad }: Omit<Props, 'node'>, language?: string): Importer {
  const [last, setLast] = useState<Omit<Importer, 'load'>>({});
  const load = async (source: string, number = 1): Promise<void> => {
    setLast({});
    const variant = variantFor(source, tree);
    if (looksLikeFen(source)) return onLoad(await treeOfFen({ variant, fen: source }));
    const read = await call('read_pgn', { pgn: source, variant, language, number });
    setLast({ nextGame: read.more ? number + 1 : undefined, warning: read.warning });
    onLoad(treeFromPgn(read));
  };
  return { ...last, load };
}

function TextAndFiles({ tree, onLoad }: Omit<Props, 'node'>): JSX.Element {
  const [text, setText] = useState('');
  const [language, setLanguage] = useState<string>();
  const [failure, attempt] = useAttempt();
  const { nextGame, warning, load } = useImporter({ tree, onLoad }, language);
  // A file that is not UTF-8 is kept, so that one encoding after another can be tried on it.
  const [foreign, setForeign] = useState<{ file: File; encoding: string }>();
  const open = async (file: File, encoding?: string): Promise<void> => {
    setForeign(encoding ? { file, encoding } : undefined);
    const source = await readFile(file, encoding ?? 'utf-8').catch((error) => {
      if (error instanceof EncodingError && !encoding) setForeign({ file, encoding: 'utf-8' });
      throw error;
    });
    setText(source);
    await load(source);
  };
  const write = async (): Promise<string> => (await call('write_pgn', treeToPgn(tree))).pgn;
  // PGN is written in English, so it could not be imported again in another language.
  const show = (pgn: string): void => {
    setText(pgn);
    setLanguage(undefined);
  };
  return (
    <>
      <label>
        Paste a FEN or PGN, or type a game
        <textarea
          rows={4}
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <Choice
        legend="Language of the piece letters"
        options={LANGUAGES}
        value={language}
        onChange={setLanguage}
      />
      <Failure text={failure || (warning ?? '')} />
      {foreign && (
        <Choice
          legend={`Encoding of ${foreign.file.name}`}
          options={ENCODINGS}
          value={foreign.encoding}
          isGrid
          onChange={(encoding) => attempt(() => open(foreign.file, encoding))}
        />
      )}
      <div class="actions">
        <button class="primary" disabled={!text.trim()} onClick={() => attempt(() => load(text))}>
          Import
        </button>
        {nextGame && (
          <button onClick={() => attempt(() => load(text, nextGame))}>
            Import game {nextGame}
          </button>
        )}
        <FileButton onOpen={(file) => attempt(() => open(file))} />
        <button onClick={() => attempt(() => write().then(show))}>Show PGN</button>
        <button onClick={() => attempt(() => write().then(download))}>Download PGN</button>
      </div>
    </>
  );
}

export function ImportExport({ tree, node, onLoad }: Props): JSX.Element {
  const place = { variant: tree.variant, fen: node.fen };
  return (
    <section class="card stack below" aria-label="Import and export">
      <VariantChoice value={tree.variant} address="/analysis?variant=" />
      <TextAndFiles tree={tree} onLoad={onLoad} />
      <CopyField label="FEN" text={node.fen} />
      <CopyField label="Link to this position" text={sharedLink(addressOf('/analysis', place))} />
      <div class="actions">
        <a class="button" href={addressOf('/editor', place)}>
          Edit this position
        </a>
        <a class="button" href={addressOf('/', place)}>
          Play from here
        </a>
      </div>
    </section>
  );
}
