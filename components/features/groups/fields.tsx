import clsx from 'clsx';
import type { ComponentProps, ReactNode } from 'react';
import { CONTROL, Field, Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { type Draft, type Length, type LengthField, type TextField, UNITS } from './draft';

export interface FormState {
  draft: Draft;
  change: (fields: Partial<Draft>) => void;
}

interface FieldProps<Name> {
  form: FormState;
  name: Name;
  label: string;
  hint?: string;
}

const PLAIN = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };

export function TextInput(props: FieldProps<TextField> & Omit<ComponentProps<'input'>, 'form'>): ReactNode {
  const { form, name, label, hint, ...input } = props;
  return (
    <Field label={label} hint={hint}>
      <Input
        {...PLAIN}
        {...input}
        name={name}
        value={form.draft[name]}
        onChange={(event) => form.change({ [name]: event.target.value })}
      />
    </Field>
  );
}

export function LinesInput({ form, name, label, hint }: FieldProps<TextField>): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <textarea
        {...PLAIN}
        name={name}
        value={form.draft[name]}
        onChange={(event) => form.change({ [name]: event.target.value })}
        className={clsx(CONTROL, 'h-14! px-2.5 py-1.5')}
      />
    </Field>
  );
}

export function LengthInput({ form, name, label, hint }: FieldProps<LengthField>): ReactNode {
  const { amount, unit } = form.draft[name];
  return (
    <div className="grid grid-cols-[minmax(0,1fr)_6.5rem] items-end gap-x-2 gap-y-1.5">
      <Field label={label}>
        <Input
          type="number"
          min={0}
          step="any"
          name={name}
          value={amount}
          onChange={(event) => form.change({ [name]: { unit, amount: event.target.value } })}
        />
      </Field>
      <Select
        aria-label={`${label}: unit`}
        value={unit}
        onChange={(event) => form.change({ [name]: { amount, unit: event.target.value as Length['unit'] } })}
      >
        {Object.keys(UNITS).map((one) => (
          <option key={one}>{one}</option>
        ))}
      </Select>
      <p className="col-span-2 text-muted text-xs">{hint}</p>
    </div>
  );
}
