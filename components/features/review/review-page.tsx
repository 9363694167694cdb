'use client';

import { CalendarOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { serverNow } from '@/components/data/clock';
import { EnvLink, useHref } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { useMay } from '@/components/data/use-may';
import { QuietNotice } from '@/components/features/connect/quiet-notice';
import { CURVE_RULES, RecoveryCurves } from '@/components/features/recovery/recovery-curves';
import { FacetPicker } from '@/components/shared/filters/facet-picker';
import { ZonePicker } from '@/components/shared/filters/filter-bar';
import { FilterChips } from '@/components/shared/filters/filter-chip';
import { BadLink } from '@/components/shared/filters/filtered-page';
import { ServiceChip } from '@/components/shared/filters/service-chip';
import { useView } from '@/components/shared/filters/use-view';
import { Button, buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { PageHeader } from '@/components/ui/page-header';
import { Reading } from '@/components/ui/reading';
import { Empty } from '@/components/ui/states';
import type { ReviewReply } from '@/lib/alerting/review/replies';
import { periodAt, periodName, periodParams, shift } from '@/lib/analysis/availability/period';
import { ROW_KINDS } from '@/lib/analysis/availability/vocabulary';
import { iso, SECOND } from '@/lib/core/time';
import { CatchingUp } from './catching-up';
import { parsePeriod } from './parse-period';
import { PeriodPicker } from './period-picker';
import { Response } from './response';
import { RowsTable } from './rows-table';
import { SCOPE_RULES } from './scope';
import { Spent } from './spent';
import { Summary } from './summary';

const RULES = { week: null, month: null, by: ROW_KINDS, ...SCOPE_RULES, ...CURVE_RULES };

export function ReviewPage(): ReactNode {
  const view = useView(RULES);
  const href = useHref();
  const isAdmin = useMay('admin');
  const { zone, filters, set } = view;
  const { week, month, by, release: _release, against: _against, ...scope } = filters;
  const now = serverNow();
  const parsed = parsePeriod({ week, month }, zone, now);
  const period = parsed.value ?? periodAt('week', now, zone);
  const problems = [
    ...view.problems,
    ...(parsed.problem ? [{ message: parsed.problem, fix: { week: null, month: null } }] : []),
  ];
  const query = useApi<ReviewReply>(
    '/api/v1/review',
    { ...scope, by, from: iso(period.from), to: iso(period.to), tz: zone },
    { enabled: problems.length === 0, everyMs: 30 * SECOND },
  );
  const inUse = Object.entries(scope).filter(([, value]) => value !== null);
  const clear = (): void => set(Object.fromEntries(inUse.map(([name]) => [name, null])));
  const pinnedLink = async (): Promise<string> =>
    location.origin + href('/review', { ...filters, ...periodParams(period), tz: zone });

  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader
        title="Review"
        description="Whether you met your targets, what cost the most, and whether it is getting better."
        actions={
          <>
            {isAdmin && (
              <EnvLink
                href="/settings/channels"
                title="Set it up on an email or chat channel"
                className={buttonClass()}
              >
                Weekly digest
              </EnvLink>
            )}
            {problems.length === 0 && <CopyButton label="Copy pinned link" text={pinnedLink} />}
          </>
        }
      />
      <search aria-label="Filters" className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
        <PeriodPicker period={period} zone={zone} now={now} onChange={(chosen) => set(periodParams(chosen))} />
        <div className="grid grid-cols-2 gap-2 max-sm:w-full sm:flex sm:flex-wrap">
          <ZonePicker view={view} />
          <FacetPicker facet="groups" value={scope.group} onChange={(group) => set({ group, no_group: null })} />
          <FacetPicker facet="owners" value={scope.owner} onChange={(owner) => set({ owner, no_owner: null })} />
          <FacetPicker
            facet="workspaces"
            value={scope.workspace_id}
            onChange={(workspace_id) => set({ workspace_id })}
          />
          <FilterChips
            chips={{ no_group: ['Group', 'None'], no_owner: ['Owner', 'None'], agent_id: ['Agent'] }}
            filters={filters}
            set={set}
          />
          <ServiceChip filters={filters} set={set} />
          {inUse.length > 0 && (
            <Button variant="ghost" className="justify-self-start" onClick={clear}>
              Clear filters
            </Button>
          )}
        </div>
      </search>
      <QuietNotice />
      {problems.length > 0 ? (
        <BadLink view={{ problems, set }} />
      ) : (
        <Reading query={query}>
          {(review) => (
            <div data-stale={review.catching_up} className="grid grid-cols-1 gap-4">
              {review.catching_up && <CatchingUp />}
              {review.totals.expected_ms + review.totals.runs.n + review.response.owners.length === 0 ? (
                <Card>
                  <Empty
                    icon={CalendarOff}
                    title={`No data for ${periodName(period)}`}
                    action={
                      inUse.length === 0 && (
                        <EnvLink href="/connect" className={buttonClass()}>
                          Connect an agent
                        </EnvLink>
                      )
                    }
                  >
                    {inUse.length > 0 ? 'No agent that matches these filters' : 'No agent'} was expected to run while
                    Rollcall was observing. Try another {period.unit}.
                  </Empty>
                </Card>
              ) : (
                <>
                  <Summary review={review} unit={period.unit} />
                  <RowsTable
                    review={review}
                    period={{ week, month, tz: view.carried.tz }}
                    onBy={(chosen) => set({ by: chosen === 'group' ? null : chosen })}
                  />
                  {review.totals.down_ms > 0 && <Spent review={review} />}
                  <Response review={review} unit={period.unit} />
                  <RecoveryCurves
                    view={view}
                    range={{ from: period.from, to: period.to }}
                    before={shift(period, -1)}
                    scope={scope}
                    unit={period.unit}
                    picksRelease
                  />
                </>
              )}
            </div>
          )}
        </Reading>
      )}
    </div>
  );
}
