import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { serverNow } from '@/components/data/clock';
import { useHref } from '@/components/data/env';
import { formatTime } from '@/components/data/format';
import { useZone } from '@/components/data/preferences';
import { read, send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Form } from '@/components/ui/form';
import { FormFoot } from '@/components/ui/form-foot';
import { Field, Input } from '@/components/ui/input';
import { useToast } from '@/components/ui/toast';
import type { RepeatingMuteList, SavedMute, SavedRepeatingMute } from '@/lib/alerting/mutes/replies';
import { describeScope, type Suggestion } from './scope';
import { readScope, ScopeFields } from './scope-fields';
import { readWeekly } from './weekly-fields';
import { readWindow, WindowFields } from './window-fields';

export function MuteForm({ suggestion, onDone }: { suggestion: Suggestion; onDone: () => void }): ReactNode {
  const [href, refresh, toast, zone] = [useHref(), useRefresh(), useToast(), useZone()];
  const [target, setTarget] = useState(suggestion.target);
  const at = (time: string): string => formatTime(time, zone, 'd LLL, HH:mm');

  async function muteOnce(form: FormData, fields: object): Promise<string[]> {
    const window = readWindow(form, zone, serverNow());
    const mute = await send<SavedMute>('POST', href('/api/v1/mutes'), { ...fields, ...window });
    const from = mute.status === 'planned' ? ` from ${at(mute.starts_at)}` : '';
    return [`${describeScope(mute)}: muted${from} until ${at(mute.ends_at)}.`, ...mute.warnings];
  }

  async function muteWeekly(form: FormData, fields: object): Promise<string[]> {
    const name = String(form.get('name')).trim();
    if (name === '') throw new Error('Give the mute a name.');
    // Saving would replace it.
    const { repeating_mutes } = await read<RepeatingMuteList>(href('/api/v1/repeating-mutes'));
    if (repeating_mutes.some((mute) => mute.name === name)) throw new Error('Another repeating mute has this name.');
    const path = href(`/api/v1/repeating-mutes/${encodeURIComponent(name)}`);
    const mute = await send<SavedRepeatingMute>('PUT', path, { ...fields, ...readWeekly(form) });
    return [`Saved “${name}”. Its first window starts ${at(mute.next_window.starts_at)}.`, ...mute.warnings];
  }

  const { mutate, error, isPending } = useMutation({
    mutationFn: (form: FormData) =>
      (form.get('when') === 'weekly' ? muteWeekly : muteOnce)(form, { ...readScope(form), note: form.get('note') }),
    onSuccess: (sentences) => {
      toast({ message: sentences.join(' ') });
      void refresh();
      onDone();
    },
  });
  return (
    <Form className="grid grid-cols-1 gap-3" busy={isPending} onSubmit={mutate}>
      <ScopeFields suggestion={suggestion} target={target} onTarget={setTarget} />
      <WindowFields mayRepeat={target !== 'incident'} />
      <Field label="Why (optional)">
        <Input name="note" maxLength={500} autoComplete="off" />
      </Field>
      <FormFoot submit="Mute" busy={isPending} error={error} onCancel={onDone} />
    </Form>
  );
}
