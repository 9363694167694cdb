import { BellOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useEnv } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { AddChannelLink } from '@/components/shared/alerting/add-channel-link';
import type { Coverage, Gap } from '@/lib/alerting/notifications/replies';
import { SECOND } from '@/lib/core/time';
import { describeGap } from './describe-gap';

const SHOWN = 12;

export const useGaps = (): Gap[] =>
  useApi<Coverage>('/api/v1/channels/coverage', undefined, { everyMs: 30 * SECOND }).data?.gaps ?? [];

/** The trouble that would page nobody, of that which `fits`. The list of channels needs no link to itself. */
export function CoverageWarning({ fits }: { fits?: (gap: Gap) => boolean }): ReactNode {
  const env = useEnv();
  const lines = useGaps()
    .filter(fits ?? Boolean)
    .map(describeGap);
  if (lines.length === 0) return null;
  return (
    <section aria-label="Not covered" className="flex gap-2 rounded-lg bg-warn-soft px-4 py-2.5">
      <BellOff aria-hidden className="mt-0.5 size-4 shrink-0 text-warn" />
      <div className="wrap-anywhere min-w-0">
        <p className="font-semibold text-warn">Nobody would be paged for these incidents in {env}</p>
        <ul className="list-disc pl-4">
          {lines.slice(0, SHOWN).map((line) => (
            <li key={line}>{line}</li>
          ))}
          {lines.length > SHOWN && <li>and {lines.length - SHOWN} more</li>}
        </ul>
        {fits && <AddChannelLink />}
      </div>
    </section>
  );
}
