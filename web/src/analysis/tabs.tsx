// The panels beside the move list, of which one is open.
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { recall, remember } from '../common/storage';

const TABS = ['Explorer', 'Solve', 'Notes', 'Review', 'Study'] as const;
export type Tab = (typeof TABS)[number];

export interface TabChoice {
  tabs: Tab[];
  tab: Tab;
  open: (tab: Tab) => void;
}

// Unless the page asks for one, the panel that was last open opens again.
export function useTabs(hasSolver: boolean, first?: Tab): TabChoice {
  const [chosen, open] = useState(() => first ?? recall<Tab>('panel'));
  useEffect(() => remember('panel', chosen), [chosen]);
  const tabs = TABS.filter((tab) => hasSolver || tab !== 'Solve');
  return { tabs, tab: tabs.find((tab) => tab === chosen) ?? 'Study', open };
}

interface Props extends TabChoice {
  panels: Record<Tab, JSX.Element>;
}

// The Study panel is only hidden, so that text which waits there to be imported is not lost.
export function Tabs({ tabs, tab, open, panels }: Props): JSX.Element {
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
