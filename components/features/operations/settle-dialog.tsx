'use client';

import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { type ReactNode, useState } from 'react';
import { useHref } from '@/components/data/env';
import { ApiError, read, send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Dialog } from '@/components/ui/dialog';
import { Form } from '@/components/ui/form';
import { FormFoot } from '@/components/ui/form-foot';
import { CONTROL, Field } from '@/components/ui/input';
import { RadioCards } from '@/components/ui/radio-cards';
import { useToast } from '@/components/ui/toast';
import type { Need, NeedList } from '@/lib/analysis/operations/needs/replies';
import type { OperationList, Findings as Shown } from '@/lib/analysis/operations/replies';
import { RESULTS, type Result } from '@/lib/analysis/operations/vocabulary';
import { Findings } from './findings';

const CHOICES: Record<Result, { label: string; does: string }> = {
  committed: { label: 'It was committed', does: 'The change is in the workspace. Do not retry it.' },
  not_committed: {
    label: 'It was not committed',
    does: 'No part of the change is in the workspace, or it has been undone.',
  },
};

interface SettleDialogProps {
  /** What is being settled, as the person knows it. */
  subject: string;
  /** An item of the queue, or any operation. */
  target: { id: number } | { workspace_id: string; ref: string };
  /** The item or operation as the page shows it. Only its value at the opening counts. */
  shown: Shown;
  onClose: () => void;
}

/** Open while it is mounted, so that no answer carries over to the next item. */
export function SettleDialog({ subject, target, shown, onClose }: SettleDialogProps): ReactNode {
  const [result, setResult] = useState<Result | null>(null);
  const [note, setNote] = useState('');
  const [seen] = useState(shown.seen);
  const [findings, setFindings] = useState(shown.findings);
  const href = useHref();
  const path = 'id' in target ? '/api/v1/needs' : '/api/v1/operations';
  const refresh = useRefresh();
  const toast = useToast();
  const { mutate, isPending, error } = useMutation({
    mutationFn: () =>
      send<Need>('POST', href(`${path}/settle`), { ...target, result, note, seen, findings_read: findings.length }),
    async onSuccess({ open }) {
      await refresh();
      const again = `Your finding is recorded, but ${subject} was reported again while you looked. Check it again.`;
      toast(open ? { message: again, failed: true } : { message: `Settled ${subject}.` });
      onClose();
    },
    // Someone else may have been faster. Their finding must be on the screen before it can be replaced.
    async onError(failure) {
      if (!(failure instanceof ApiError && failure.status === 409)) return;
      const reply = await read<NeedList | OperationList>(href(path, target)).catch(() => undefined);
      const [current] = reply ? ('needs' in reply ? reply.needs : reply.operations) : [];
      if (current) setFindings(current.findings);
    },
  });
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Settle ${subject}`}
      description="Check the workspace first. Rollcall records your finding with your name and the time. It does not change the workspace."
    >
      <Form busy={isPending} onSubmit={() => mutate()} className="grid gap-4">
        {findings.length > 0 && (
          <div className="rounded-md border bg-canvas p-3">
            <Findings findings={findings} />
          </div>
        )}
        <RadioCards legend="What did you find?" options={RESULTS} words={CHOICES} value={result} onChange={setResult} />
        <Field label="Note" hint="How you checked. This helps the next responder.">
          <textarea
            maxLength={2000}
            value={note}
            onChange={(event) => setNote(event.target.value)}
            className={clsx(CONTROL, 'min-h-20 px-2.5 py-1.5')}
          />
        </Field>
        <FormFoot
          submit={findings.length > 0 ? 'Replace finding' : 'Record finding'}
          busy={isPending}
          error={error}
          onCancel={onClose}
        />
      </Form>
    </Dialog>
  );
}
