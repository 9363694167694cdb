import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { TONE_FILL, TONE_TEXT } from '@/components/ui/badge';
import { Elapsed } from '@/components/ui/time';
import type { Incident } from '@/lib/incidents/replies';
import { lookOf } from './looks';
import { useOpenIncidents, worstFirst } from './use-open-incidents';

const SHOWN = 3;

function Tile({ incident, className }: { incident: Incident; className?: string }): ReactNode {
  const { name, tone, Icon } = lookOf(incident);
  return (
    <div
      className={clsx(
        'relative flex min-w-0 flex-1 items-center gap-2.5 rounded-lg border border-current/20 px-3 hover:border-current/50',
        TONE_FILL[tone],
        TONE_TEXT[tone],
        className,
      )}
    >
      <Icon aria-hidden className="size-4 shrink-0 max-sm:hidden" />
      <div className="min-w-0 grow">
        <p className="truncate font-semibold text-fg">{incident.title}</p>
        <p className="truncate text-xs">
          <EnvLink href="/incident" params={{ id: incident.id }} className="font-medium after:absolute after:inset-0">
            Incident {incident.id}
          </EnvLink>{' '}
          · {name} · <Elapsed since={incident.started_at} />
        </p>
      </div>
      <ChevronRight aria-hidden className="size-4 shrink-0" />
    </div>
  );
}

/** One row high however many are open, so that the agents stay in sight and do not move under the pointer. */
export function OpenIncidents({ quiet }: { /** Say nothing when none is open. */ quiet: boolean }): ReactNode {
  const { data, error } = useOpenIncidents();
  const open = worstFirst(data?.incidents ?? []);
  if (quiet && open.length === 0) return null;
  const none = data ? 'No incident is open.' : error ? 'The incidents could not be read.' : 'Looking for incidents…';
  return (
    <section aria-label="Open incidents" className={clsx('flex h-13 gap-2', open.length === 0 && 'max-md:hidden')}>
      {open.length === 0 && (
        <p className="flex grow items-center rounded-lg border border-dashed px-4 text-muted">{none}</p>
      )}
      {open.slice(0, SHOWN).map((incident, place) => (
        <Tile key={incident.id} incident={incident} className={clsx(place > 0 && 'max-lg:hidden')} />
      ))}
      {open.length > 1 && (
        <EnvLink
          href="/incidents"
          className={clsx(
            'flex shrink-0 items-center rounded-lg border bg-surface px-3 font-medium shadow-xs hover:bg-subtle',
            open.length <= SHOWN && 'lg:hidden',
          )}
        >
          <span>
            {formatCount(open.length)} open<span className="sr-only"> incidents</span>
          </span>
        </EnvLink>
      )}
    </section>
  );
}
