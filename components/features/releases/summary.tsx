import clsx from 'clsx';
import type { ReactNode } from 'react';
import { toMs } from '@/components/data/format';
import { useZone } from '@/components/data/preferences';
import { rangeLabel } from '@/components/data/ticks';
import { Section } from '@/components/ui/card';
import { ExactTime } from '@/components/ui/time';
import type { Comparison } from '@/lib/analysis/releases/replies';
import { summaryOf } from '@/lib/analysis/releases/summary';
import { SIDES } from '@/lib/analysis/releases/vocabulary';
import { counted, isOfGroups, ONLY_AGENTS, serviceOf } from '@/lib/analysis/releases/wording';
import type { Span } from '@/lib/core/api/replies';
import { sum } from '@/lib/core/collections';
import { formatDuration } from '@/lib/core/duration';
import { RowsLink } from './rows-link';
import { VerdictBadge } from './verdict-badge';

export function Summary({ reply }: { reply: Comparison }): ReactNode {
  const zone = useZone();
  const service = serviceOf(reply);
  const findings = summaryOf(reply, ({ title }) => title);
  return (
    <Section
      title={`${service === null ? '' : `${service}: `}${reply.b.release} against ${reply.a.release}`}
      description={`${rangeLabel({ from: toMs(reply.from), to: toMs(reply.to) }, zone)} (${zone})`}
      className="wrap-anywhere"
    >
      <div className="grid grid-cols-1 gap-x-10 gap-y-5 lg:grid-cols-2">
        <dl className="grid content-start gap-x-3 gap-y-1 sm:grid-cols-[auto_1fr] sm:gap-y-2">
          {findings.map(({ verdict, names }) => (
            <div key={verdict} className="contents">
              <dt>
                <VerdictBadge verdict={verdict} />
              </dt>
              <dd className="flex flex-wrap gap-x-1.5 max-sm:mb-2">
                {names.map((name) => (
                  <span
                    key={name}
                    className="not-last:after:ml-1.5 not-last:after:text-muted not-last:after:content-['·']"
                  >
                    {name}
                  </span>
                ))}
              </dd>
            </div>
          ))}
        </dl>
        <Exposure reply={reply} />
      </div>
    </Section>
  );
}

/** How much each release has been used, and when its agents ran. */
function Exposure({ reply }: { reply: Comparison }): ReactNode {
  const length = ({ from, to }: Span): number => toMs(to) - toMs(from);
  const band = (span: Span, className: string): ReactNode => (
    <span
      key={span.from}
      className={clsx('absolute min-w-0.5', className)}
      style={{
        left: `${(100 * length({ from: reply.from, to: span.from })) / length(reply)}%`,
        width: `${(100 * length(span)) / length(reply)}%`,
      }}
    />
  );
  return (
    <div className="grid content-start gap-3 text-xs">
      {SIDES.map((side) => {
        const { release, first_seen_at, operations, agent_hours, ran } = reply[side];
        return (
          <div key={side}>
            <p className="flex flex-wrap items-baseline gap-x-3 text-muted leading-6">
              <span className="font-semibold text-fg text-sm">{release}</span>
              <span className="grow max-sm:basis-3/5">
                first seen <ExactTime time={first_seen_at} pattern="d LLL, HH:mm" />
              </span>
              {!isOfGroups(reply) && (
                <RowsLink reply={reply} side={side} rows={['/events', { event: 'workspace_operation' }]}>
                  {counted(operations, 'operation')}
                </RowsLink>
              )}
              <span>{counted(agent_hours, 'agent-hour')}</span>
            </p>
            <div aria-hidden className="relative h-3 border-x">
              <span className="absolute inset-x-0 top-1.5 border-t" />
              {ran && band(ran, 'inset-y-0.75 rounded-full bg-accent')}
              {reply.unobserved.map((gap) => band(gap, 'inset-y-0 bg-line-strong'))}
            </div>
          </div>
        );
      })}
      <p className="text-muted">
        Bars show when each release’s agents reported.
        {isOfGroups(reply) && ` ${ONLY_AGENTS}`}
        {reply.unobserved.length > 0 &&
          ` Not observed for ${formatDuration(sum(reply.unobserved, length))}: grey bands count as neither online nor offline.`}
      </p>
    </div>
  );
}
