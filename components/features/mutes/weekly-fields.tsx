import { type ReactNode, useId } from 'react';
import { useZone } from '@/components/data/preferences';
import { Field, Input } from '@/components/ui/input';
import { TimeZones } from '@/components/ui/time-zones';
import { DAYS, type Weekly } from '@/lib/alerting/mutes/windows';

const nameOf = (day: string): string => day.charAt(0).toUpperCase() + day.slice(1);

export const describeWeekly = ({ days, from, to, tz }: Weekly): string =>
  `Every ${days.length === DAYS.length ? 'day' : days.map(nameOf).join(', ')}, ${from} to ${to}${to > from ? '' : ' the next day'} (${tz})`;

export const readWeekly = (form: FormData): object => ({
  days: form.getAll('days'),
  from: form.get('from'),
  to: form.get('to'),
  tz: String(form.get('tz')).trim(),
});

export function WeeklyFields(): ReactNode {
  const [zone, zones] = [useZone(), useId()];
  return (
    <>
      <Field label="Name">
        <Input required name="name" maxLength={100} autoComplete="off" placeholder="Patch night" />
      </Field>
      <fieldset>
        <legend className="font-medium">Starts on</legend>
        <div className="flex flex-wrap gap-x-3">
          {DAYS.map((day) => (
            <label key={day} className="flex cursor-pointer items-center gap-1.5 py-1.5">
              <input type="checkbox" name="days" value={day} className="size-4" />
              {nameOf(day)}
            </label>
          ))}
        </div>
      </fieldset>
      <div className="grid grid-cols-2 gap-3">
        <Field label="From">
          <Input required type="time" name="from" defaultValue="22:00" />
        </Field>
        <Field label="To">
          <Input required type="time" name="to" defaultValue="02:00" />
        </Field>
      </div>
      <Field label="Time zone" hint="The window follows this clock, summer time included, and may run past midnight.">
        <Input required name="tz" list={zones} autoComplete="off" autoCapitalize="none" defaultValue={zone} />
      </Field>
      <TimeZones id={zones} />
    </>
  );
}
