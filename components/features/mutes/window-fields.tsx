import { DateTime } from 'luxon';
import { type ReactNode, useState } from 'react';
import { serverNow } from '@/components/data/clock';
import { formatTime } from '@/components/data/format';
import { useZone } from '@/components/data/preferences';
import { Field, Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { DAY, HOUR, iso } from '@/lib/core/time';
import { WeeklyFields } from './weekly-fields';

const CHOICES = [
  [HOUR, 'For 1 hour'],
  [4 * HOUR, 'For 4 hours'],
  [DAY, 'For 24 hours'],
  [7 * DAY, 'For 7 days'],
  ['until', 'Until a set time'],
  ['window', 'In a scheduled window'],
  ['weekly', 'Every week'],
] as const;

export function readWindow(form: FormData, zone: string, now: number): { starts_at?: string; ends_at: string } {
  const time = (name: string): string | undefined => {
    const text = form.get(name)?.toString();
    // What cannot be read goes as it is, and the server says what is wrong with it.
    return text && (DateTime.fromISO(text, { zone }).toISO() ?? text);
  };
  return { starts_at: time('starts_at'), ends_at: time('ends_at') ?? iso(now + Number(form.get('when'))) };
}

export function WindowFields({ mayRepeat }: { mayRepeat: boolean }): ReactNode {
  const zone = useZone();
  const [chosen, setWhen] = useState(String(HOUR));
  const when = chosen === 'weekly' && !mayRepeat ? String(HOUR) : chosen;
  const [nextHour] = useState(() => Math.ceil(serverNow() / HOUR) * HOUR);
  const field = (label: string, name: string, time: number): ReactNode => (
    <Field label={`${label} (${zone})`}>
      <Input required type="datetime-local" name={name} defaultValue={formatTime(time, zone, "yyyy-LL-dd'T'HH:mm")} />
    </Field>
  );
  return (
    <>
      <Field label="When">
        <Select name="when" value={when} onChange={(event) => setWhen(event.target.value)}>
          {CHOICES.filter(([value]) => mayRepeat || value !== 'weekly').map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </Select>
      </Field>
      <div className="grid gap-3 empty:hidden sm:auto-cols-fr sm:grid-flow-col">
        {when === 'window' && field('From', 'starts_at', nextHour)}
        {(when === 'window' || when === 'until') && field('Until', 'ends_at', nextHour + HOUR)}
      </div>
      {when === 'weekly' && <WeeklyFields />}
    </>
  );
}
