import clsx from 'clsx';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { KIND_WORDS } from '@/components/shared/alerting/kind-words';
import { Badge, TONE_TEXT } from '@/components/ui/badge';
import { Duration, Elapsed, ExactTime } from '@/components/ui/time';
import type { Incident } from '@/lib/alerting/incidents/replies';
import { describeFactor } from '@/lib/alerting/incidents/wording';
import { lookOf } from './looks';
import { UncoveredBadge } from './uncovered';

/** "Incident 4 · Defect · began 3 Mar, 02:51 · open for 12 min" */
export function IncidentFacts({ incident }: { incident: Incident }): ReactNode {
  const { id, kind, owner, started_at, resolved_at, muted, muted_count } = incident;
  const mutes = muted ? (resolved_at ? 'was muted' : 'muted') : muted_count > 0 && `${formatCount(muted_count)} muted`;
  const facts = [`Incident ${id}`, KIND_WORDS[kind].name, owner && `owner ${owner}`, mutes].filter(Boolean);
  return (
    <>
      {facts.join(' · ')} · began <ExactTime time={started_at} pattern="d LLL, HH:mm ZZZZ" /> ·{' '}
      {resolved_at ? (
        <span className="whitespace-nowrap">
          lasted <Duration ms={Date.parse(resolved_at) - Date.parse(started_at)} />
        </span>
      ) : (
        <span className="whitespace-nowrap">
          <Elapsed since={started_at} /> so far
        </span>
      )}
    </>
  );
}

export function IncidentRow({ incident }: { incident: Incident }): ReactNode {
  const { name, tone, Icon } = lookOf(incident);
  const [factor] = incident.factors;
  return (
    <li className="relative flex gap-3 px-4 py-3 hover:bg-canvas">
      <Icon aria-hidden className={clsx('mt-0.5 size-4 shrink-0', TONE_TEXT[tone])} />
      <div className="wrap-anywhere grid min-w-0 grow gap-1">
        <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
          <EnvLink href="/incident" params={{ id: incident.id }} className="font-semibold after:absolute after:inset-0">
            {incident.title}
          </EnvLink>
          <span className="flex flex-wrap gap-1.5 empty:hidden">
            <UncoveredBadge incident={incident} />
            {incident.resolution !== 'recovered' && <Badge tone={tone}>{name}</Badge>}
          </span>
        </div>
        {incident.status === 'open' && <p>{incident.summary}</p>}
        {factor && <p>{describeFactor(factor)}.</p>}
        <p className="text-muted text-xs">
          <IncidentFacts incident={incident} />
          {incident.acknowledged && ` · acknowledged by ${incident.acknowledged.by}`}
        </p>
      </div>
    </li>
  );
}
