import { useMutation } from '@tanstack/react-query';
import { Check, CircleDashed, Send, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { send } from '@/components/data/request';
import { useRefresh } from '@/components/data/use-api';
import { KIND_WORDS } from '@/components/shared/alerting/kind-words';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { RelativeTime } from '@/components/ui/time';
import type { Channel, TestResult } from '@/lib/alerting/notifications/replies';
import { describeDigest } from './digest-dialog';
import { kindName, takesDigest } from './kinds';
import { describeMatches, Warnings } from './scope-fields';

const NAMED = 3;

const some = (names: string[]): string =>
  names.slice(0, NAMED).join(', ') + (names.length > NAMED ? ` and ${names.length - NAMED} more` : '');

function describeLimits(channel: Channel): string {
  const { environment, workspaces, owners, kinds, matching_agents, group_wait_s, escalate_after_s, pending } = channel;
  return [
    environment ?? 'All environments',
    workspaces?.length ? `only ${some(workspaces)}` : 'all workspaces',
    ...(owners ? [`owned by ${some(owners)}`] : []),
    ...(kinds ? [some(kinds.map((kind) => KIND_WORDS[kind].name))] : []),
    ...((kinds?.includes('agents') ?? true) ? [describeMatches(matching_agents)] : []),
    group_wait_s > 0 ? `waits ${group_wait_s} s` : 'no wait',
    ...(escalate_after_s === null ? [] : [`only if unacknowledged after ${escalate_after_s} s`]),
    ...(channel.digest ? [describeDigest(channel.digest)] : []),
    ...(pending > 0 ? [`${pending} pending`] : []),
  ].join(' · ');
}

function Health({ failing, disabled, last_delivered_at }: Channel): ReactNode {
  if (failing) {
    return (
      <Badge tone="danger">
        <TriangleAlert aria-hidden /> {disabled ? 'Disabled' : 'Failing'}
      </Badge>
    );
  }
  return last_delivered_at ? (
    <Badge tone="ok">
      <Check aria-hidden /> Delivered <RelativeTime time={last_delivered_at} />
    </Badge>
  ) : (
    <Badge>
      <CircleDashed aria-hidden /> Nothing delivered yet
    </Badge>
  );
}

export function ChannelRow({
  channel,
  onEdit,
  onDigest,
  onRenew,
  onDelete,
}: {
  channel: Channel;
  onEdit: () => void;
  onDigest: () => void;
  onRenew: () => void;
  onDelete: () => void;
}): ReactNode {
  const { id, name, kind, destination, failing, disabled, warnings } = channel;
  const refresh = useRefresh();
  const { mutate, data, error, isPending } = useMutation({
    mutationFn: () => send<TestResult>('POST', `/api/v1/channels/${id}/test`),
    onSettled: () => void refresh(),
  });
  const result = error ? { ok: false, detail: error.message } : data;
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 border-t px-4 py-3 first:border-t-0">
      <div className="wrap-anywhere grid min-w-0 flex-1 basis-72 gap-1">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <h3 className="font-medium">{name}</h3>
          <Badge>{kindName(kind)}</Badge>
          <Health {...channel} />
        </div>
        <p className="font-mono text-xs">{destination}</p>
        <p className="text-muted text-xs">{describeLimits(channel)}</p>
        <Warnings warnings={warnings} />
        {failing && (
          <p className="text-danger text-xs">
            First failed <RelativeTime time={failing.since} />. {failing.detail}
          </p>
        )}
        <p role="status" className={`text-xs ${isPending ? 'text-muted' : result?.ok ? 'text-ok' : 'text-danger'}`}>
          {isPending
            ? 'Sending a test…'
            : result && `${result.ok ? 'The test was delivered' : 'The test failed'}: ${result.detail}`}
        </p>
      </div>
      <div className="flex flex-wrap gap-2">
        <Button
          size="sm"
          aria-label={disabled ? `Test and enable ${name}` : `Send a test to ${name}`}
          aria-busy={isPending}
          onClick={() => isPending || mutate()}
        >
          <Send aria-hidden />
          {disabled ? 'Test and enable' : 'Send a test'}
        </Button>
        {takesDigest(kind) && (
          <Button size="sm" aria-label={`Weekly digest to ${name}`} onClick={onDigest}>
            Weekly digest
          </Button>
        )}
        {kind === 'webhook' && (
          <Button size="sm" aria-label={`Renew secret of ${name}`} onClick={onRenew}>
            Renew secret
          </Button>
        )}
        <Button size="sm" aria-label={`Edit ${name}`} onClick={onEdit}>
          Edit
        </Button>
        <Button size="sm" aria-label={`Delete ${name}`} onClick={onDelete}>
          Delete
        </Button>
      </div>
    </li>
  );
}
