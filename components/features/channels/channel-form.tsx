import { type ReactNode, useState } from 'react';
import { Form } from '@/components/ui/form';
import { Field, Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import type { Channel } from '@/lib/alerting/notifications/replies';
import { KindInput } from './kind-input';
import { KINDS, type Kind } from './kinds';
import { readForm } from './read-form';
import { ScopeFields } from './scope-fields';

interface ChannelFormProps {
  /** The one being edited. */
  channel?: Channel;
  onSubmit: (body: object) => void;
  /** At the foot: the error and the buttons. */
  children: ReactNode;
}

export function ChannelForm({ channel, onSubmit, children }: ChannelFormProps): ReactNode {
  const [kind, setKind] = useState((channel?.kind ?? 'webhook') as Kind);
  const { fields } = KINDS[kind];
  const isEdit = channel !== undefined;
  return (
    <Form
      className="grid gap-4"
      onSubmit={(form) => onSubmit({ ...readForm(form, fields, isEdit), ...(!isEdit && { kind }) })}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Kind">
          <Select value={kind} disabled={isEdit} onChange={(event) => setKind(event.target.value as Kind)}>
            {Object.entries(KINDS).map(([value, { label }]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Name">
          <Input
            name="name"
            required
            maxLength={100}
            autoComplete="off"
            placeholder="On call"
            defaultValue={channel?.name}
          />
        </Field>
      </div>
      {fields.map((field) => (
        <KindInput
          key={`${kind} ${field.name}`}
          field={field}
          value={channel?.config[field.name]}
          isEdit={isEdit && !channel.unreadable}
        />
      ))}
      <ScopeFields channel={channel} />
      <Field label="Group wait, in seconds" hint="Time to wait for related failures before the first notification.">
        <Input
          name="group_wait_s"
          type="number"
          required
          min={0}
          max={3600}
          defaultValue={channel?.group_wait_s ?? 30}
        />
      </Field>
      <Field
        label="Escalate after, in seconds"
        hint="Set this to tell the channel only when nobody has acknowledged by then."
      >
        <Input
          name="escalate_after_s"
          type="number"
          min={0}
          max={86_400}
          placeholder="Always tell it"
          defaultValue={channel?.escalate_after_s ?? ''}
        />
      </Field>
      {children}
    </Form>
  );
}
