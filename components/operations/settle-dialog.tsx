'use client';

import { useMutation } from '@tanstack/react-query';
import clsx from 'clsx';
import { type FormEvent, type ReactNode, useState } from 'react';
import { useHref } from '@/components/data/env';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { CONTROL, Field } from '@/components/ui/input';
import { useToast } from '@/components/ui/toast';
import { RESULTS, type Result } from '@/lib/operations/vocabulary';

const CHOICES: Record<Result, [name: string, meaning: string]> = {
  committed: ['It was committed', 'The change is in the workspace, and must not be sent again.'],
  not_committed: ['It was not committed', 'No part of the change is there, or it has been undone.'],
};

interface SettleDialogProps {
  /** What is being settled, as the person knows it. */
  subject: string;
  /** An item of the queue, or any operation. */
  target: { id: number } | { workspace_id: string; ref: string };
  onClose: () => void;
}

/** Open while it is mounted, so that no answer carries over to the next item. */
export function SettleDialog({ subject, target, onClose }: SettleDialogProps): ReactNode {
  const [result, setResult] = useState<Result | null>(null);
  const [note, setNote] = useState('');
  const url = useHref()('id' in target ? '/api/v1/needs/settle' : '/api/v1/operations/settle');
  const refresh = useRefresh();
  const toast = useToast();
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => send('POST', url, { ...target, result, note }),
    async onSuccess() {
      await refresh();
      toast({ message: `Settled ${subject}.` });
      onClose();
    },
  });
  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!isPending) mutate();
  }
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title={`Settle ${subject}`}
      description="Look at the workspace first. Rollcall records your finding with your name and the time, and changes nothing there."
    >
      <form onSubmit={submit} className="grid gap-4">
        <fieldset className="grid gap-2">
          <legend className="mb-1.5 font-medium">What did you find?</legend>
          {RESULTS.map((choice) => (
            <label
              key={choice}
              className="flex cursor-pointer items-start gap-2.5 rounded-md border border-line-strong p-3 has-checked:border-fg has-checked:bg-canvas"
            >
              <input
                type="radio"
                name="result"
                required
                checked={result === choice}
                onChange={() => setResult(choice)}
                className="mt-1 accent-fg"
              />
              <span>
                <span className="block font-medium">{CHOICES[choice][0]}</span>
                <span className="text-muted text-xs">{CHOICES[choice][1]}</span>
              </span>
            </label>
          ))}
        </fieldset>
        <Field label="Note" hint="How you checked, for whoever comes next.">
          <textarea
            maxLength={2000}
            value={note}
            onChange={(event) => setNote(event.target.value)}
            className={clsx(CONTROL, 'min-h-20 px-2.5 py-1.5')}
          />
        </Field>
        {error && (
          <p role="alert" className="text-danger">
            {error.message}
          </p>
        )}
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" aria-busy={isPending}>
            {isPending ? 'Recording…' : 'Record finding'}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
