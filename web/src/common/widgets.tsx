// Small components that several pages use.
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useId, useRef, useState } from 'preact/hooks';
import { useSession } from '../api/session';
import type { Color } from '../api/types';
import { useShortcuts } from './hooks';
import { navigate } from './router';
import { Store, useStore } from './storage';

export function Failure({ text }: { text?: string }): JSX.Element {
  return (
    <p class="failure" role="alert">
      {text}
    </p>
  );
}

const QUIET_LOADING_MS = 600;

// In place of a page that has failed, or is still on its way.
export function PageFailure({ text }: { text?: string }): JSX.Element {
  const [isSlow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), QUIET_LOADING_MS);
    return () => clearTimeout(timer);
  }, []);
  return (
    <div class="narrow">
      {!text && isSlow && <p class="quiet">Loading…</p>}
      {text && (
        <section class="card stack">
          <h1>This page cannot be shown</h1>
          <Failure text={text} />
          <a href="/">Go to the start page</a>
        </section>
      )}
    </div>
  );
}

export const SIDES: [Color, string][] = [
  ['white', 'White'],
  ['black', 'Black'],
];

interface ChoiceProps<T> {
  legend: string;
  options: [T, ComponentChildren][];
  value: T;
  isGrid?: boolean; // in two columns, for long labels
  onChange: (value: T) => void;
}

// Radio buttons that look like a row of buttons.
export function Choice<T>({
  legend,
  options,
  value,
  isGrid,
  onChange,
}: ChoiceProps<T>): JSX.Element {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend>{legend}</legend>
      <div class={isGrid ? 'grid' : ''}>
        {options.map(([option, label]) => (
          <label key={String(option)}>
            <input
              type="radio"
              name={name}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            <span>{label}</span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

interface SwitchProps {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Switch({ label, isOn, onChange }: SwitchProps): JSX.Element {
  return (
    <label class="switch">
      <input
        type="checkbox"
        checked={isOn}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

// The clipboard needs https or localhost. Elsewhere the text is left selected, to copy by hand.
export function CopyField({ label, text }: { label: string; text: string }): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState('');
  const copy = (): void => {
    field.current?.select();
    if (isSecureContext) void navigator.clipboard.writeText(text).then(() => setCopied(text));
  };
  return (
    <div class="row">
      <label class="grow">
        {label}
        <input
          ref={field}
          readOnly
          value={text}
          onFocus={(event) => event.currentTarget.select()}
        />
      </label>
      <button onClick={copy}>
        {!isSecureContext ? 'Select' : copied === text ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}

type Step = (() => void) | undefined;

// A step that is undefined cannot be taken.
export function Stepper(
  props: Record<'first' | 'back' | 'next' | 'last' | 'flip', Step>,
): JSX.Element {
  const { first, back, next, last, flip } = props;
  useShortcuts({ Home: first, ArrowLeft: back, ArrowRight: next, End: last, f: flip });
  const buttons: [string, string, Step][] = [
    ['Flip the board (f)', '⇅', flip],
    ['First move (Home)', '«', first],
    ['Previous move (←)', '‹', back],
    ['Next move (→)', '›', next],
    ['Last move (End)', '»', last],
  ];
  return (
    <div class="stepper">
      {buttons.map(([label, sign, step]) => (
        <button
          key={sign}
          title={label}
          aria-label={label}
          aria-disabled={!step}
          data-repeats={step !== flip || undefined}
          onClick={step}
        >
          {sign}
        </button>
      ))}
    </div>
  );
}

// A list of moves, which scrolls by itself to keep the current one in view.
export function MoveScroller(props: {
  current: unknown;
  children: ComponentChildren;
}): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = list.current as HTMLElement;
    const centre = (): void => {
      const marked = element.querySelector('[aria-current="true"]')?.getBoundingClientRect();
      if (!marked) return element.scrollTo({ top: 0 });
      const box = element.getBoundingClientRect();
      element.scrollBy({ top: (marked.top + marked.bottom - box.top - box.bottom) / 2 });
    };
    // It is called at once, and again when something beside the list takes its room.
    const observer = new ResizeObserver(centre);
    observer.observe(element);
    return () => observer.disconnect();
  }, [props.current]);
  return (
    <div class="moves" ref={list} role="group" aria-label="Moves" tabIndex={0}>
      {props.children}
    </div>
  );
}

// Goes to the same page for another variant, whose name is added to `address`.
export function VariantChoice({ value, address }: { value: string; address: string }): JSX.Element {
  const options = useSession().variants.map(({ name, title }): [string, string] => [name, title]);
  return (
    <Choice
      legend="Game"
      options={options}
      isGrid
      value={value}
      onChange={(name) => navigate(address + name)}
    />
  );
}

const announcement = new Store('');

// Has a screen reader say something.
export function announce(text: string): void {
  announcement.set(text);
}

export function Announcer(): JSX.Element {
  return (
    <div id="announcer" class="unseen" aria-live="polite" aria-atomic="true">
      {useStore(announcement)}
    </div>
  );
}

interface StatusProps {
  text: [headline: string, detail?: string];
  tone?: string; // solved and failed have colours
}

// How an exercise stands.
export function ExerciseStatus({ text: [headline, detail], tone = '' }: StatusProps): JSX.Element {
  return (
    <div class="verdict" role="status">
      <p class={`status ${tone}`}>{headline}</p>
      <p>{detail}</p>
    </div>
  );
}
