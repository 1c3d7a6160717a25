import type { JSX } from 'preact';
import { useEffect, useMemo, useRef } from 'preact/hooks';
import { AnalysisPage } from './analysis/page';
import { session } from './api/connection';
import { useIsServerAway } from './common/hooks';
import { visits } from './common/router';
import { useStore } from './common/storage';
import { Announcer } from './common/widgets';
import { DrillPage } from './drill/page';
import { EditorPage } from './editor/page';
import { GamePage } from './game/page';
import { HistoryPage } from './history/page';
import { HomePage } from './home/page';
import { LearnPage } from './learn/page';
import { ProofsPage } from './proofs/page';
import { PuzzlesPage } from './puzzles/page';
import { RetryPage } from './review/retry-page';
import { Settings } from './settings';
import { TrainerPage } from './solve/page';
import { StudiesPage } from './studies/page';

interface Section {
  path: string;
  label?: string; // in the menu
  isMinor?: boolean; // on a phone it is under More
  Page: (props: { rest: string }) => JSX.Element;
}

// The server must know these paths too: see app/server/routes/http.c.
const SECTIONS: Section[] = [
  { path: '', label: 'Play', Page: HomePage },
  { path: 'puzzles', label: 'Puzzles', Page: PuzzlesPage },
  { path: 'analysis', label: 'Analyse', Page: AnalysisPage },
  { path: 'studies', label: 'Studies', Page: StudiesPage },
  { path: 'drill', label: 'Drill', Page: DrillPage },
  { path: 'editor', label: 'Editor', isMinor: true, Page: EditorPage },
  { path: 'learn', label: 'Learn', isMinor: true, Page: LearnPage },
  { path: 'proofs', label: 'Proofs', isMinor: true, Page: ProofsPage },
  { path: 'games', label: 'Games', Page: HistoryPage },
  { path: 'game', Page: GamePage },
  { path: 'study', Page: AnalysisPage },
  { path: 'solve', Page: ({ rest }) => (rest === 'train' ? <TrainerPage /> : <AnalysisPage />) },
  { path: 'retry', Page: RetryPage },
];

function Menu({ path }: { path: string }): JSX.Element {
  const links = (areMinor: boolean): JSX.Element[] =>
    SECTIONS.filter(({ label, isMinor = false }) => label && isMinor === areMinor).map(
      (section) => (
        <a
          key={section.path}
          href={`/${section.path}`}
          aria-current={section.path === path ? 'page' : undefined}
        >
          {section.label}
        </a>
      ),
    );
  return (
    <nav aria-label="Site">
      {links(false)}
      <button class="plain" popovertarget="more" aria-label="More" title="More">
        ⋯
      </button>
      <div
        id="more"
        class="card"
        popover="auto"
        onClick={({ currentTarget }) => currentTarget.hidePopover()}
      >
        {links(true)}
      </div>
    </nav>
  );
}

export function App(): JSX.Element {
  const visit = useStore(visits);
  const hello = useStore(session);
  const isAway = useIsServerAway();
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    if (visit > 0) main.current?.focus({ preventScroll: true });
  }, [visit]);
  // A page may rewrite its address, and must not then be replaced when the connection changes.
  const [, path = '', rest = ''] = useMemo(() => location.pathname.split('/'), [visit, hello?.key]);
  const Page = SECTIONS.find((section) => section.path === path)?.Page ?? HomePage;
  return (
    <>
      <header>
        <a class="brand" href="/" aria-label="Tremolo">
          <img src="/icon.svg" alt="" width={26} height={26} />
          <span>Tremolo</span>
        </a>
        <Menu path={path} />
        <Settings />
      </header>
      <div class="offline" role="status">
        {isAway && 'Connecting…'}
      </div>
      <main ref={main} tabIndex={-1}>
        {hello && <Page key={`${visit} ${hello.key}`} rest={rest} />}
      </main>
      <Announcer />
    </>
  );
}
