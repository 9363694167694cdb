import type { ReactNode } from 'react';
import { formatCount, plural } from '@/components/data/format';
import { useFleetStatus } from '@/components/shared/status/fleet-status';
import { Section } from '@/components/ui/card';
import { RelativeTime } from '@/components/ui/time';
import type { IncidentDetail } from '@/lib/alerting/incidents/replies';
import { Answer } from './answer';
import { judgeReality } from './verdicts';

export function IsItReal({ detail }: { detail: IncidentDetail }): ReactNode {
  const stale = useFleetStatus().freshness.warning !== null;
  const { observing, last_signal_at, others, others_reporting, others_offline } = detail.evidence;
  const facts: [string, ReactNode][] = [
    ['Rollcall', observing ? (stale ? 'Unknown' : 'Observing') : 'Not observing'],
    ['Latest signal', last_signal_at ? <RelativeTime key="last" time={last_signal_at} /> : 'None'],
    ['Others reporting', others > 0 ? `${formatCount(others_reporting)} of ${formatCount(others)}` : 'No others'],
  ];
  return (
    <Section title="Is it real?">
      <Answer {...judgeReality(detail, stale)} />
      {others_offline > 0 && (
        <p className="mt-1 text-warn">Also offline, outside this incident: {plural(others_offline, 'agent')}.</p>
      )}
      <dl className="tabular-nums mt-2 grid grid-cols-3 gap-3">
        {facts.map(([name, value]) => (
          <div key={name}>
            <dt className="text-muted text-xs">{name}</dt>
            <dd className="font-medium">{value}</dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
