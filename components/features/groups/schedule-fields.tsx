import { type ReactNode, useId } from 'react';
import { formatTime } from '@/components/data/format';
import { usePreview } from '@/components/data/use-preview';
import { RelativeTime } from '@/components/ui/time';
import { TimeZones } from '@/components/ui/time-zones';
import type { SchedulePreview } from '@/lib/agents/groups/replies';
import { type FormState, LengthInput, TextInput } from './fields';

function NextRuns({ cron, tz }: { cron: string; tz: string }): ReactNode {
  const isComplete = cron !== '' && tz !== '';
  const { data, error } = usePreview<SchedulePreview>('/api/v1/previews/schedule', isComplete ? { cron, tz } : null);
  const fault = error && (error.errors[0]?.message ?? error.message);
  const runs = isComplete ? data?.next_runs : undefined;
  return (
    <section aria-label="Next runs" className="wrap-anywhere col-span-full rounded-md bg-subtle px-3 py-2">
      <h3 className="font-medium">Next runs</h3>
      <p role="status" className={fault ? 'text-danger' : 'text-muted'}>
        {fault ?? (!runs && 'Enter a schedule to see them.')}
      </p>
      <ol className="grid max-w-sm tabular-nums">
        {runs?.map((time) => (
          <li key={time} className="flex flex-wrap justify-between gap-x-3">
            {formatTime(time, tz, 'ccc d LLL, HH:mm ZZZZ')}{' '}
            <span className="text-muted">
              <RelativeTime time={time} />
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function ScheduleFields({ form }: { form: FormState }): ReactNode {
  const zones = useId();
  return (
    <>
      <TextInput
        form={form}
        name="schedule_cron"
        label="Schedule"
        hint="Five cron fields: “0 3 * * *” is 03:00 every day."
        required
      />
      <TextInput
        form={form}
        name="schedule_tz"
        label="Time zone"
        hint="The zone of the machine that starts the job."
        list={zones}
        required
      />
      <TimeZones id={zones} />
      <NextRuns cron={form.draft.schedule_cron.trim()} tz={form.draft.schedule_tz} />
      <LengthInput
        form={form}
        name="schedule_max_run_s"
        label="Longest run (optional)"
        hint="A run that takes longer is Stalled."
      />
    </>
  );
}
