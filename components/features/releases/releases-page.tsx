'use client';

import clsx from 'clsx';
import { Download, GitCompareArrows, Link2Off } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useHref } from '@/components/data/env';
import { useApi } from '@/components/data/use-api';
import { GROUP_RULES } from '@/components/shared/filters/group-chips';
import { SERVICE_RULES, serviceParams } from '@/components/shared/filters/service-chip';
import { useRangeApi } from '@/components/shared/filters/use-range-api';
import { useView } from '@/components/shared/filters/use-view';
import { Button, buttonClass } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded } from '@/components/ui/states';
import { comparisonMarkdown } from '@/lib/analysis/releases/markdown';
import type { Comparison, ReleaseList } from '@/lib/analysis/releases/replies';
import { serviceOf } from '@/lib/analysis/releases/wording';
import { SECOND } from '@/lib/core/time';
import { CauseTables } from './cause-tables';
import { Choice } from './choice';
import { MeasureTable } from './measure-table';
import { Summary } from './summary';

const PATH = '/api/v1/releases/compare';
const RULES = { a: null, b: null, ...GROUP_RULES, ...SERVICE_RULES };
const RANGE = { range: parseAsString, from: parseAsString, to: parseAsString };
const RESET = { a: null, b: null, service: null, no_service: null, range: null, from: null, to: null, tz: null };
const everyMs = 30 * SECOND;

export function ReleasesPage(): ReactNode {
  const view = useView(RULES);
  const { a, b, service, no_service, workspace_id, group, no_group, owner } = view.filters;
  // With no range in the URL, other pages show a day. This one shows all that is kept.
  const ranged = Object.values(useQueryStates(RANGE)[0]).some(Boolean);
  const list = useApi<ReleaseList>('/api/v1/releases', { service, no_service, limit: 2 }, { everyMs });
  const { releases = [], services = [] } = list.data ?? {};
  const asked = service || no_service ? services.filter((one) => one.service === service) : services;
  const invalid = view.problems[0]?.message ?? (a && a === b && 'Choose two different releases.');
  // The API says what is wrong with a pair or a service that it cannot use.
  const ready =
    !invalid &&
    services.length > 0 &&
    (Boolean(a && b) || asked.length === 0 || asked.some(({ comparable }) => comparable));
  const params = { a, b, service, no_service, workspace_id, group, no_group, owner };
  const whole = useApi<Comparison>(PATH, params, { everyMs, enabled: ready && !ranged });
  const part = useRangeApi<Comparison>(PATH, view.range, params, { everyMs, enabled: ready && ranged });
  const query = ranged ? part : whole;
  const problem = invalid || (ready && query.error?.status === 404 && query.error.message);
  const outdated = query.isPlaceholderData;
  const shown = ready && !outdated ? query.data : undefined;
  const chosen = shown ? serviceOf(shown) : (service ?? asked[0]?.service ?? null);
  // With several services and none chosen, the latest release is that of the first.
  const only = releases[0]?.release;

  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader
        title="Releases"
        description="Did the fix help? Compare two releases, even if they ran at different times."
        actions={shown && <Exports reply={shown} zone={view.zone} />}
      />
      {(releases.length > 1 || services.length > 1) && (
        <Choice view={view} services={services} service={chosen} shown={shown} ranged={ranged} />
      )}
      {problem ? (
        <Card role="alert">
          <Empty
            title="This link contains an invalid value"
            icon={Link2Off}
            action={<Button onClick={() => view.set(RESET)}>Compare the latest two</Button>}
          >
            {problem}
          </Empty>
        </Card>
      ) : ready && query.data ? (
        <div
          aria-busy={outdated}
          className={clsx('grid grid-cols-1 gap-4', outdated && 'pointer-events-none grayscale')}
        >
          <Summary reply={query.data} />
          <MeasureTable reply={query.data} />
          <CauseTables reply={query.data} />
        </div>
      ) : (
        <Card>
          <Loaded<unknown> query={ready ? query : list} rows={10}>
            {() => (
              <Empty title="A comparison needs two releases" icon={GitCompareArrows}>
                {only
                  ? `Only ${only} has reported so far${chosen ? ` for the service ${chosen}` : ''}.`
                  : 'No event has included a release yet.'}{' '}
                Send “release” with each event, and come back after the next rollout.
              </Empty>
            )}
          </Loaded>
        </Card>
      )}
    </div>
  );
}

function Exports({ reply, zone }: { reply: Comparison; zone: string }): ReactNode {
  const href = useHref();
  const { a, b, workspace_id, group, no_group, owner, from, to } = reply;
  const scope = { workspace_id, group, no_group: no_group || null, owner, from, to, tz: zone };
  const pinned = { a: a.release, b: b.release, ...serviceParams(serviceOf(reply)), ...scope };
  const note = async (): Promise<string> =>
    `${comparisonMarkdown(reply, zone)}\n[Open in Rollcall](<${location.origin}${href('/releases', pinned)}>)\n`;
  return (
    <>
      <CopyButton label="Copy as Markdown" text={note} />
      <a download href={href(PATH, { ...pinned, format: 'csv' })} className={buttonClass()}>
        <Download aria-hidden />
        Export CSV
      </a>
    </>
  );
}
