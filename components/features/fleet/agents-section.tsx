import { Download } from 'lucide-react';
import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useHref } from '@/components/data/env';
import { formatCount } from '@/components/data/format';
import { useZone } from '@/components/data/preferences';
import { readText } from '@/components/data/request';
import { OfflineChart } from '@/components/shared/charts/offline-chart';
import { listCounts } from '@/components/shared/status/headline';
import { buttonClass } from '@/components/ui/button';
import { CARD } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { Segmented } from '@/components/ui/segmented';
import type { AgentList as Reply } from '@/lib/agents/liveness/replies';
import { STATE_TRAITS, STATES } from '@/lib/agents/liveness/states';
import { AgentList } from './agent-list';
import { AgentsByGroup } from './agents-by-group';
import { FilterBar } from './filter-bar';
import { StateCounts } from './state-counts';
import type { AgentPages } from './use-agent-pages';
import { isFiltered, toQuery, useFilters } from './use-filters';

const VIEWS = [
  { value: 'list', name: 'List' },
  { value: 'groups', name: 'By group' },
] as const;

const AT_REST = STATES.filter((state) => !STATE_TRAITS[state].expected);

function Summary({ list, byGroup }: { list: Reply; byGroup: boolean }): ReactNode {
  const [filters, setFilters] = useFilters();
  if (isFiltered(filters)) return `${formatCount(list.total)} matching, worst first.`;
  const left = !byGroup && listCounts(list.counts, AT_REST);
  if (!left) return 'Worst first.';
  return (
    <>
      Worst first. Not listed: {left}.{' '}
      <button type="button" className="link" onClick={() => setFilters({ state: STATES.join(',') })}>
        Show all
      </button>
    </>
  );
}

/** Everything on the Fleet page that the filters apply to. */
export function AgentsSection({ pages }: { pages: AgentPages }): ReactNode {
  const [filters, setFilters] = useFilters();
  const [view, setView] = useQueryState('view');
  const byGroup = view === 'groups';
  const list = pages.query.data;
  const csv = useHref()('/api/v1/agents/export', { ...(byGroup ? filters : toQuery(filters)), tz: useZone() });
  const empty = isFiltered(filters) ? 'No agent matches these filters' : 'No agent is running';
  return (
    <>
      <StateCounts counts={list?.counts} value={filters.state} onChange={(state) => setFilters({ state })} />
      <div className="grid grid-cols-1 gap-4">
        <section aria-label="Agents" className={`${CARD} overflow-clip`}>
          <div className="flex flex-wrap items-center gap-2 px-4 pt-3">
            <h2 className="font-semibold max-md:sr-only">Agents</h2>
            <p className="text-muted text-xs max-md:order-last max-md:w-full md:mr-auto">
              {list && <Summary list={list} byGroup={byGroup} />}
            </p>
            <div className="max-md:mr-auto">
              <Segmented
                label="View"
                options={VIEWS}
                value={byGroup ? 'groups' : 'list'}
                onChange={(chosen) => setView(chosen === 'list' ? null : chosen)}
              />
            </div>
            <CopyButton label="Copy CSV" text={() => readText(csv)} />
            <a href={csv} download className={buttonClass()}>
              <Download aria-hidden />
              <span className="max-sm:sr-only">Export CSV</span>
            </a>
          </div>
          <FilterBar filters={filters} setFilters={setFilters} />
          {byGroup ? (
            <AgentsByGroup filters={filters} />
          ) : (
            <AgentList key={JSON.stringify(filters)} pages={pages} empty={empty} />
          )}
        </section>
        {/* The list says who needs a person, so the chart leads only on a screen with room for both. */}
        <div className="md:[@media(min-height:62rem)]:order-first">
          <OfflineChart
            enabled={!pages.query.isPending}
            workspaceId={filters.workspace_id || undefined}
            release={filters.release || undefined}
            host={filters.host || undefined}
            label={filters.label || undefined}
            isWider={Boolean(filters.q || filters.flag || filters.next_step)}
            incident={filters.incident || undefined}
            group={filters.group}
            noGroup={filters.no_group}
            owner={filters.owner}
            service={filters.service}
            noService={filters.no_service}
          />
        </div>
      </div>
    </>
  );
}
