// The panels beside the move list, of which one is open.
import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { recall, remember } from '../common/storage';

const TABS = ['Explorer', 'Solve', 'Notes', 'Review', 'Study'] as const;
export type Tab = (typeof TABS)[number];

// As in analysis.css.
const STACKED = '(max-width: 900px) and (orientation: portrait)';

export interface TabChoice {
  tabs: Tab[];
  tab: Tab;
  requests: number; // how often a panel has been asked for
  open: (tab: Tab) => void;
}

// Unless the page asks for one, the panel that was last open opens again.
export function useTabs(hasSolver: boolean, first?: Tab): TabChoice {
  const [chosen, setChosen] = useState(() => first ?? recall<Tab>('panel'));
  const [requests, setRequests] = useState(first ? 1 : 0);
  const open = (tab: Tab): void => {
    setChosen(tab);
    setRequests((count) => count + 1);
  };
  useEffect(() => remember('panel', chosen), [chosen]);
  const tabs = TABS.filter((tab) => hasSolver || tab !== 'Solve');
  return { tabs, tab: tabs.find((tab) => tab === chosen) ?? 'Study', requests, open };
}

interface Props extends TabChoice {
  panels: Record<Tab, JSX.Element>;
}

// The Study panel is only hidden, so that text which waits there to be imported is not lost.
export function Tabs({ tabs, tab, requests, open, panels }: Props): JSX.Element {
  const shown = useRef<HTMLDivElement>(null);
  // On a small screen the panels lie below the moves.
  useEffect(() => {
    if (requests > 0 && matchMedia(STACKED).matches) shown.current?.scrollIntoView();
  }, [requests]);
  return (
    <div class="tools card">
      <div role="tablist" aria-label="Panels">
        {tabs.map((name) => (
          <button
            key={name}
            id={`tab-${name}`}
            role="tab"
            aria-selected={name === tab}
            data-repeats
            onClick={() => open(name)}
          >
            {name}
          </button>
        ))}
      </div>
      {tabs
        .filter((name) => name === tab || name === 'Study')
        .map((name) => (
          <div
            key={name}
            ref={name === tab ? shown : undefined}
            role="tabpanel"
            class="stack"
            aria-labelledby={`tab-${name}`}
            hidden={name !== tab}
          >
            {panels[name]}
          </div>
        ))}
    </div>
  );
}
