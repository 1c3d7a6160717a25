import type { JSX } from 'preact';
import type { Control } from '../api/types';
import { Choice } from '../common/widgets';

const USUAL = { none: null, clock: { initial: 300, increment: 3 }, days: { days: 3 } };
const MINUTES = [0.5, 1, 2, 3, 5, 10, 15, 20, 30, 45, 60, 90, 180];
const INCREMENTS = [0, 1, 2, 3, 5, 10, 15, 20, 30, 60, 180];
const DAYS = [1, 2, 3, 5, 7, 10, 14];

interface AmountProps {
  label: string;
  amounts: number[];
  value: number;
  onChange: (value: number) => void;
}

function Amount({ label, amounts, value, onChange }: AmountProps): JSX.Element {
  return (
    <label class="grow">
      {label}
      <select value={value} onChange={(event) => onChange(Number(event.currentTarget.value))}>
        {amounts.map((amount) => (
          <option key={amount} value={amount}>
            {amount}
          </option>
        ))}
      </select>
    </label>
  );
}

export function ControlPicker(props: {
  control: Control;
  onChange: (control: Control) => void;
}): JSX.Element {
  const { control, onChange } = props;
  const kind = !control ? 'none' : 'days' in control ? 'days' : 'clock';
  return (
    <>
      <Choice<keyof typeof USUAL>
        legend="Time"
        options={[
          ['none', 'No clock'],
          ['clock', 'Clock'],
          ['days', 'Days'],
        ]}
        value={kind}
        onChange={(chosen) => onChange(USUAL[chosen])}
      />
      {control && 'initial' in control && (
        <div class="row">
          <Amount
            label="Minutes each"
            amounts={MINUTES}
            value={control.initial / 60}
            onChange={(minutes) => onChange({ ...control, initial: 60 * minutes })}
          />
          <Amount
            label="Seconds added per move"
            amounts={INCREMENTS}
            value={control.increment}
            onChange={(increment) => onChange({ ...control, increment })}
          />
        </div>
      )}
      {control && 'days' in control && (
        <Amount
          label="Days for each turn"
          amounts={DAYS}
          value={control.days}
          onChange={(days) => onChange({ days })}
        />
      )}
    </>
  );
}
