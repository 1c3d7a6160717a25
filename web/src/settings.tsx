import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { prefer, preferences, useStore } from './common/storage';
import type { Preferences } from './common/storage';
import { Choice, Switch } from './common/widgets';
import { NotificationSwitch } from './game/notifications';

export function Settings(): JSX.Element {
  const { theme, sound, playsOnlyMove, warnsOfMate } = useStore(preferences);
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme === 'system' ? '' : theme;
  }, [theme]);
  const themes: [Preferences['theme'], string][] = [
    ['system', 'System'],
    ['light', 'Light'],
    ['dark', 'Dark'],
  ];
  return (
    <>
      <button class="plain" popovertarget="settings" aria-label="Settings" title="Settings">
        ⚙︎
      </button>
      <div id="settings" class="card stack" popover="auto">
        <Choice
          legend="Theme"
          options={themes}
          value={theme}
          onChange={(theme) => prefer({ theme })}
        />
        <Switch label="Sound" isOn={sound} onChange={(sound) => prefer({ sound })} />
        <Switch
          label="Play an only move for me"
          isOn={playsOnlyMove}
          onChange={(playsOnlyMove) => prefer({ playsOnlyMove })}
        />
        <Switch
          label="Warn of mate at levels 1 to 3"
          isOn={warnsOfMate}
          onChange={(warnsOfMate) => prefer({ warnsOfMate })}
        />
        <NotificationSwitch />
      </div>
    </>
  );
}
