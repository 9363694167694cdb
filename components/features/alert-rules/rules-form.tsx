import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useHref } from '@/components/data/env';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { useMay } from '@/components/data/use-may';
import { Button } from '@/components/ui/button';
import { Form } from '@/components/ui/form';
import { FormError } from '@/components/ui/form-error';
import { RelativeTime } from '@/components/ui/time';
import { useToast } from '@/components/ui/toast';
import { DEFAULT_RULES, type Rules, type SavedThresholds, type Thresholds } from '@/lib/alerting/rules/replies';
import { RateRow } from './rate-row';
import { Blank, RuleRow } from './rule-row';

export function RulesForm({ rules: saved, changed }: Thresholds): ReactNode {
  // Only the rules that were touched are sent, so two admins do not undo each other's.
  const [edits, setEdits] = useState<Partial<Rules>>({});
  const rules = { ...saved, ...edits };
  const edit = (change: Partial<Rules>): void => setEdits({ ...edits, ...change });
  const isAdmin = useMay('admin');
  const href = useHref();
  const refresh = useRefresh();
  const toast = useToast();
  const { mutate, error, isPending } = useMutation({
    mutationFn: () => send<SavedThresholds>('PUT', href('/api/v1/thresholds'), edits),
    onSuccess: async ({ warnings }) => {
      await refresh();
      setEdits({});
      toast({ message: ['Saved the alert rules.', ...warnings].join(' ') });
    },
  });

  return (
    <Form busy={isPending} onSubmit={() => mutate()}>
      <fieldset disabled={!isAdmin} className="min-w-0">
        {(['operations', 'session_opens'] as const).map((kind) => (
          <RateRow key={kind} kind={kind} rule={rules[kind]} onChange={(rule) => edit({ [kind]: rule })} />
        ))}
        <RuleRow
          name="New or regressed defect"
          ending="The incident resolves when the failure is marked as resolved."
          enabled={rules.defect.enabled}
          onToggle={(enabled) => edit({ defect: { enabled } })}
        >
          Open an incident when a defect is seen for the first time, or comes back after its fix.
        </RuleRow>
        <RuleRow
          name="An item needs a person"
          ending="The incident resolves when a person or a later event settles the item."
          enabled={rules.need.enabled}
          onToggle={(enabled) => edit({ need: { ...rules.need, enabled } })}
        >
          Open an incident when an unknown commit or a recovery entry is still not settled after{' '}
          <Blank
            field="wait_minutes"
            label="Wait in minutes"
            unit="min."
            value={rules.need.wait_minutes}
            onChange={(wait_minutes) => edit({ need: { ...rules.need, wait_minutes } })}
          />
        </RuleRow>
        <RuleRow
          name="A sender stops sending"
          ending="The incident resolves when the sender sends again, is dismissed, or has its key revoked."
          enabled={rules.quiet_sender.enabled}
          onToggle={(enabled) => edit({ quiet_sender: { enabled } })}
        >
          Open an incident when a regular sender sends nothing for three times its usual gap, and for at least 5
          minutes.
        </RuleRow>
      </fieldset>
      <div className="grid gap-3 px-4 py-3">
        <FormError error={error} />
        <div className="flex flex-wrap items-center gap-2">
          {isAdmin && (
            <>
              <Button type="submit" variant="primary" aria-busy={isPending}>
                Save
              </Button>
              <Button onClick={() => edit(DEFAULT_RULES)}>Use the defaults</Button>
            </>
          )}
          <p className="wrap-anywhere text-muted text-xs">
            {JSON.stringify(rules) !== JSON.stringify(saved) ? (
              'Not saved yet.'
            ) : changed ? (
              <>
                Changed by {changed.by}, <RelativeTime time={changed.at} />.
              </>
            ) : (
              'These are the defaults.'
            )}
            {!isAdmin && ' Only an admin can change them.'}
          </p>
        </div>
      </div>
    </Form>
  );
}
