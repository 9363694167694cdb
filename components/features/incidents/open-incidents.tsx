import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { useNow } from '@/components/data/clock';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { TONE_FILL, TONE_TEXT } from '@/components/ui/badge';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { durationParts } from '@/lib/core/duration';
import { lookOf } from './looks';
import { useOpenIncidents, worstFirst } from './use-open-incidents';

function Tile({ incident }: { incident: Incident }): ReactNode {
  const { name, tone, Icon } = lookOf(incident);
  const [age] = durationParts(useNow() - Date.parse(incident.started_at));
  return (
    <div
      className={clsx(
        'relative flex min-w-0 grow items-center gap-2.5 rounded-lg border border-current/20 px-3 hover:border-current/50',
        TONE_FILL[tone],
        TONE_TEXT[tone],
      )}
    >
      <Icon aria-hidden className="size-4 shrink-0 max-sm:hidden" />
      <div className="min-w-0 grow">
        <p className="truncate font-semibold text-fg">{incident.title}</p>
        <p className="truncate text-xs">
          <EnvLink href="/incident" params={{ id: incident.id }} className="font-medium after:absolute after:inset-0">
            Incident {incident.id}
          </EnvLink>{' '}
          · {name} · {age?.join(' ')}
        </p>
      </div>
      <ChevronRight aria-hidden className="size-4 shrink-0" />
    </div>
  );
}

/** The worst and a count of the rest: one row high however many are open, so that the agents stay in sight. */
export function OpenIncidents(): ReactNode {
  const [worst, ...others] = worstFirst(useOpenIncidents().data?.incidents ?? []);
  if (!worst) return null;
  return (
    <section aria-label="Open incidents" className="flex h-13 gap-2">
      <Tile incident={worst} />
      {others.length > 0 && (
        <EnvLink
          href="/incidents"
          className="flex shrink-0 items-center rounded-lg border bg-surface px-3 font-medium shadow-xs hover:bg-subtle"
        >
          {formatCount(others.length)} more<span className="sr-only"> open</span>
        </EnvLink>
      )}
    </section>
  );
}
