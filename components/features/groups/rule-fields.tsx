import type { ReactNode } from 'react';
import { type FormState, LengthInput, LinesInput, TextInput } from './fields';
import type { Kind } from './kinds';
import { ScheduleFields } from './schedule-fields';

const NAMED = 'How long a named agent may be absent before it is Missing.';
const GRACE: Record<Kind, string> = {
  always_on: NAMED,
  laptops: NAMED,
  pool: 'How long the pool may be below its minimum before it pages.',
  scheduled: 'How late a run may start before the agent is Missing.',
};

/** What is expected of the agents, which depends on what they are. */
export function RuleFields({ form }: { form: FormState }): ReactNode {
  const { kind } = form.draft;
  return (
    <>
      {kind === 'pool' && (
        <TextInput
          form={form}
          name="min_online"
          label="Minimum online"
          hint="With fewer, the pool is short."
          type="number"
          min={1}
          required
        />
      )}
      {kind === 'scheduled' && <ScheduleFields form={form} />}
      <LengthInput form={form} name="grace_s" label="Grace" hint={GRACE[kind]} />
      {kind !== 'scheduled' && (
        <LinesInput
          form={form}
          name="expect"
          label="Agents that must run (optional)"
          hint="One agent id on each line. This needs a workspace above, with no wildcard."
        />
      )}
      <LengthInput
        form={form}
        name="stall_after_s"
        label="Stalled after"
        hint="How long an agent may make no progress on its work."
      />
      <LengthInput
        form={form}
        name="retire_after_s"
        label="Retire after (optional)"
        hint="An agent that has not reported for this long is retired, and no longer pages."
      />
      <TextInput form={form} name="target" label="Availability target, in % (optional)" type="number" step="any" />
    </>
  );
}
