import { useMutation } from '@tanstack/react-query';
import { Info } from 'luxon';
import { type ReactNode, useId, useState } from 'react';
import { useZone } from '@/components/data/preferences';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Dialog } from '@/components/ui/dialog';
import { Form } from '@/components/ui/form';
import { FormFoot } from '@/components/ui/form-foot';
import { Field, Input } from '@/components/ui/input';
import { Select } from '@/components/ui/select';
import { TimeZones } from '@/components/ui/time-zones';
import { DAYS } from '@/lib/alerting/mutes/windows';
import type { Channel, DigestSchedule } from '@/lib/alerting/notifications/replies';
import { DigestPreviewBox } from './digest-preview';

const dayName = (day: DigestSchedule['day']): string =>
  Info.weekdays('long', { locale: 'en-US' })[DAYS.indexOf(day)] ?? day;

export const describeDigest = ({ day, time, tz, only }: DigestSchedule): string =>
  `${only ? 'no incidents, only a ' : ''}digest on ${dayName(day)}s at ${time} (${tz})`;

const GETS = { incidents: 'Incidents only', both: 'Incidents and the digest', digest: 'The digest only, and no pages' };

export function DigestDialog({ channel, onClose }: { channel: Channel; onClose: () => void }): ReactNode {
  const { id, name, digest } = channel;
  const [zone, zones, refresh] = [useZone(), useId(), useRefresh()];
  const [gets, setGets] = useState(digest?.only ? 'digest' : 'both');
  const [tz, setTz] = useState(digest?.tz ?? zone);
  const { mutate, error, isPending } = useMutation({
    mutationFn: (form: FormData) => {
      const wanted = { day: form.get('day'), time: form.get('time'), tz, only: gets === 'digest' };
      return send('PATCH', `/api/v1/channels/${id}`, { digest: gets === 'incidents' ? null : wanted });
    },
    onSuccess: () => refresh().then(onClose),
  });
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Weekly digest to “${name}”`}
      description="The review of last week, Monday to Sunday, for this channel’s environment, owners and workspaces."
    >
      <Form className="grid grid-cols-1 gap-4" busy={isPending} onSubmit={mutate}>
        <Field label="This channel gets">
          <Select value={gets} onChange={(event) => setGets(event.target.value)}>
            {Object.entries(GETS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </Field>
        <fieldset disabled={gets === 'incidents'} className="grid min-w-0 grid-cols-2 gap-3 sm:grid-cols-3">
          <Field label="Day">
            <Select name="day" defaultValue={digest?.day ?? 'mon'}>
              {DAYS.map((day) => (
                <option key={day} value={day}>
                  {dayName(day)}
                </option>
              ))}
            </Select>
          </Field>
          <Field label="Time">
            <Input required type="time" name="time" defaultValue={digest?.time ?? '09:00'} />
          </Field>
          <div className="max-sm:col-span-2">
            <Field label="Time zone">
              <Input
                required
                list={zones}
                autoComplete="off"
                autoCapitalize="none"
                value={tz}
                onChange={(event) => setTz(event.target.value)}
              />
            </Field>
          </div>
        </fieldset>
        <TimeZones id={zones} />
        <FormFoot submit="Save" busy={isPending} error={error} onCancel={onClose} />
      </Form>
      <DigestPreviewBox channel={id} tz={tz.trim()} />
    </Dialog>
  );
}
