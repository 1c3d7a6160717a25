// Positions and games, in and out.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import { sharedLink } from '../api/session';
import { useAttempt } from '../common/hooks';
import { addressOf } from '../common/router';
import { VariantChoice } from '../common/variant-choice';
import { CopyField, Failure } from '../common/widgets';
import { treeOfFen } from './load';
import { treeFromPgn, treeToPgn } from './tree';
import type { Node, Tree } from './tree';

function download(pgn: string): void {
  const address = URL.createObjectURL(new Blob([pgn], { type: 'application/x-chess-pgn' }));
  Object.assign(document.createElement('a'), { href: address, download: 'analysis.pgn' }).click();
  URL.revokeObjectURL(address);
}

const looksLikeFen = (text: string): boolean => /^\s*[^\s[{]*\/[^\s/]*\/\S*\/.*\s*$/.test(text);

function FileButton({ onOpen }: { onOpen: (file?: File) => void }): JSX.Element {
  return (
    <label class="button">
      Open a file
      <input
        class="unseen"
        type="file"
        accept=".pgn,.fen,.epd,.txt"
        onChange={(event) => onOpen(event.currentTarget.files?.[0])}
      />
    </label>
  );
}

interface Props {
  tree: Tree;
  node: Node;
  onLoad: (tree: Tree) => void;
}

function Transfer({ tree, onLoad }: Omit<Props, 'node'>): JSX.Element {
  const [text, setText] = useState('');
  const [nextGame, setNextGame] = useState<number>();
  const [failure, attempt] = useAttempt();
  const load = async (source: string, number = 1): Promise<void> => {
    setNextGame(undefined);
    if (looksLikeFen(source)) return onLoad(await treeOfFen({ fen: source }));
    // A pasted game with a FEN tag and no Variant is told by its board.
    const variant = /\[FEN /i.test(source) ? undefined : tree.variant;
    const read = await call('read_pgn', { pgn: source, variant, number });
    setNextGame(read.more ? number + 1 : undefined);
    onLoad(treeFromPgn(read));
  };
  const open = async (file?: File): Promise<void> => {
    const source = (await file?.text()) ?? '';
    setText(source);
    await load(source);
  };
  const write = async (): Promise<string> => (await call('write_pgn', treeToPgn(tree))).pgn;
  return (
    <>
      <label>
        Paste a FEN or PGN
        <textarea
          rows={4}
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <Failure text={failure} />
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
        <button onClick={() => attempt(() => write().then(setText))}>Show PGN</button>
        <button onClick={() => attempt(() => write().then(download))}>Download PGN</button>
      </div>
    </>
  );
}

export function Exchange({ tree, node, onLoad }: Props): JSX.Element {
  const place = { variant: tree.variant, fen: node.fen };
  return (
    <section class="card stack exchange" aria-label="Import and export">
      <VariantChoice value={tree.variant} address="/analysis?variant=" />
      <Transfer tree={tree} onLoad={onLoad} />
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
