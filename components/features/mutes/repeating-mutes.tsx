import { Repeat } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNow } from '@/components/data/clock';
import { useHref } from '@/components/data/env';
import { send } from '@/components/data/request';
import { useApi } from '@/components/data/use-api';
import { useMay } from '@/components/data/use-may';
import { Button } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { ConfirmDialog } from '@/components/ui/confirm-dialog';
import { Loaded } from '@/components/ui/states';
import { ExactTime } from '@/components/ui/time';
import type { RepeatingMute, RepeatingMuteList } from '@/lib/alerting/mutes/replies';
import { Matches } from './matches';
import { describeScope } from './scope';
import { describeWeekly } from './weekly-fields';

function Row({ mute, onRemove }: { mute: RepeatingMute; onRemove: () => void }): ReactNode {
  const { starts_at, ends_at } = mute.next_window;
  const [isOpen, mayRespond] = [Date.parse(starts_at) <= useNow(), useMay('respond')];
  return (
    <li className="flex items-start gap-2.5 px-4 py-2.5">
      <Repeat aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />
      <div className="wrap-anywhere min-w-0 grow">
        <p className="font-medium">
          {mute.name}: {describeScope(mute)}
        </p>
        <p>
          {isOpen ? 'Active now, from' : 'Next:'} <ExactTime time={starts_at} pattern="ccc d LLL, HH:mm" /> until{' '}
          <ExactTime time={ends_at} pattern="ccc d LLL, HH:mm ZZZZ" />
        </p>
        <p className="text-muted text-xs">
          {describeWeekly(mute)}. Set by {mute.by}.
        </p>
        {mayRespond && <Matches scope={mute} />}
        {mute.note && <p className="mt-1">{mute.note}</p>}
      </div>
      {mayRespond && (
        <Button size="sm" aria-label={`Remove ${mute.name}`} onClick={onRemove}>
          Remove
        </Button>
      )}
    </li>
  );
}

export function RepeatingMutes(): ReactNode {
  const [href, query] = [useHref(), useApi<RepeatingMuteList>('/api/v1/repeating-mutes')];
  const [removing, setRemoving] = useState<string | null>(null);
  return (
    <Section flush title="Repeating">
      <Loaded query={query} rows={2}>
        {({ repeating_mutes }) => (
          <ul className="divide-y">
            {repeating_mutes.map((mute) => (
              <Row key={mute.name} mute={mute} onRemove={() => setRemoving(mute.name)} />
            ))}
            {repeating_mutes.length === 0 && <li className="px-4 py-3 text-muted">No mute repeats.</li>}
          </ul>
        )}
      </Loaded>
      {removing && (
        <ConfirmDialog
          title={`Remove “${removing}”?`}
          description="It mutes nothing more. If its window is active, that ends now."
          confirm="Remove mute"
          write={() => send('DELETE', href(`/api/v1/repeating-mutes/${encodeURIComponent(removing)}`))}
          done={`Removed “${removing}”.`}
          onClose={() => setRemoving(null)}
        />
      )}
    </Section>
  );
}
