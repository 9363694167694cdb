import clsx from 'clsx';
import { CircleCheck, CircleDashed, OctagonAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { EnvLink } from '@/components/data/env';
import { formatCount, plural } from '@/components/data/format';
import { kOfN } from '@/components/shared/charts/rates';
import { TONE_TEXT } from '@/components/ui/badge';
import { CARD } from '@/components/ui/card';
import { Fact } from '@/components/ui/fact';
import type { Unit } from '@/lib/analysis/availability/period';
import type { Review } from '@/lib/analysis/availability/replies';
import { doubtOf, verdictOf } from '@/lib/analysis/availability/verdict';
import { formatAvailability, formatLost } from '@/lib/analysis/availability/wording';
import { DayStrip } from './day-strip';
import { BudgetLeft, Change, LostLink } from './figures';

const ICONS = { ok: CircleCheck, danger: OctagonAlert, neutral: CircleDashed };

export function Summary({ review, unit }: { review: Review; unit: Unit }): ReactNode {
  const { totals, previous, filter, tz, targets } = review;
  const { tone, text } = verdictOf(review);
  const Icon = ICONS[tone];
  const kind = filter.group === undefined || filter.agent_id ? undefined : review.rows[0]?.kind;
  const allowed = totals.target === null ? 0 : totals.expected_ms * (1 - totals.target / 100);
  const soFar = review.as_of < review.to ? ' so far' : '';
  const group = { name: filter.group };
  return (
    <section aria-label="Availability" className={clsx(CARD, 'grid grid-cols-1 gap-4 p-4')}>
      <h2 className="flex gap-2 font-semibold text-base">
        <Icon aria-hidden className={clsx('mt-0.5 size-5 shrink-0', TONE_TEXT[tone])} />
        <span className="wrap-anywhere">{text}</span>
      </h2>
      <dl className="grid grid-cols-2 gap-4 lg:grid-cols-4">
        <Fact
          name="Availability"
          note={kind === 'scheduled' ? 'Of the due runs' : `Of ${formatLost(totals.expected_ms)} expected`}
        >
          {formatAvailability(totals.value)}
        </Fact>
        <Fact name={`Change from the ${unit} before`} note={`Before: ${formatAvailability(previous.value)}`}>
          <Change value={totals.value} before={previous.value} />
        </Fact>
        {kind === 'scheduled' ? (
          <Fact name="Runs in time" note={`Before: ${kOfN(previous.runs)}`}>
            <EnvLink href="/group" params={group} className="link">
              {kOfN(totals.runs)}
            </EnvLink>
          </Fact>
        ) : (
          <Fact
            name={kind === 'pool' ? 'Time with too few online' : 'Agent-time lost'}
            note={
              <>
                Before:{' '}
                {previous.value === null ? (
                  'No data'
                ) : (
                  <LostLink
                    ms={previous.down_ms}
                    params={{ ...filter, tz, from: previous.from, to: previous.to }}
                    of={`the ${unit} before`}
                  />
                )}
              </>
            }
          >
            <LostLink ms={totals.down_ms} params={{ ...filter, tz }} of="in all" />
          </Fact>
        )}
        {totals.target === null ? (
          <Fact
            name="Groups on target"
            note={
              targets.no_data > 0 ? (
                `${plural(targets.no_data, 'group')} with no data`
              ) : (
                <EnvLink href={filter.group ? '/group' : '/groups'} params={group} className="link">
                  Each group can have a target
                </EnvLink>
              )
            }
          >
            {targets.met + targets.missed.length === 0 || doubtOf(review)
              ? '–'
              : `${formatCount(targets.met)} of ${formatCount(targets.met + targets.missed.length + targets.no_data)}`}
          </Fact>
        ) : (
          <Fact name="Budget left" note={allowed > 0 && `The target allows ${formatLost(allowed)}${soFar}`}>
            <BudgetLeft left={totals.budget_left} />
          </Fact>
        )}
      </dl>
      <DayStrip review={review} />
    </section>
  );
}
