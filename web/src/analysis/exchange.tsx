// Positions and games, in and out.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../api/connection';
import { sharedLink } from '../api/session';
import { useAttempt } from '../common/hooks';
import { addressOf } from '../common/router';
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

interface Props {
  tree: Tree;
  node: Node;
  onLoad: (tree: Tree) => void;
}

export function Exchange({ tree, node, onLoad }: Props): JSX.Element {
  const [text, setText] = useState('');
  const [nextGame, setNextGame] = useState<number>();
  const [failure, attempt] = useAttempt();
  const place = { variant: tree.variant, fen: node.fen };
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
    <section class="card stack exchange" aria-label="Import and export">
      <CopyField label="FEN" text={node.fen} />
      <CopyField label="Link to this position" text={sharedLink(addressOf('/analysis', place))} />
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
        <label class="button">
          Open a file
          <input
            class="unseen"
            type="file"
            accept=".pgn,.fen,.epd,.txt"
            onChange={({ currentTarget }) => attempt(() => open(currentTarget.files?.[0]))}
          />
        </label>
        <button onClick={() => attempt(() => write().then(setText))}>Show PGN</button>
        <button onClick={() => attempt(() => write().then(download))}>Download PGN</button>
        <a class="button" href={addressOf('/editor', place)}>
          Edit
        </a>
        <a class="button" href={addressOf('/', place)}>
          Play from here
        </a>
      </div>
    </section>
  );
}
