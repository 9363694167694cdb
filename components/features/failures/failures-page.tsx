'use client';

import type { ReactNode } from 'react';
import { QuietNotice } from '@/components/features/connect/quiet-notice';
import { ChoiceFilter } from '@/components/shared/filters/choice-filter';
import { CountFilter } from '@/components/shared/filters/count-filter';
import { FilteredPage } from '@/components/shared/filters/filtered-page';
import { useLinks } from '@/components/shared/filters/use-links';
import { useView, type View } from '@/components/shared/filters/use-view';
import { useViewApi } from '@/components/shared/filters/use-view-api';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { Section } from '@/components/ui/card';
import { Reading } from '@/components/ui/reading';
import { CLASSES, FAULTS, type FailureClass, GROUP_STATUSES } from '@/lib/analysis/classify/vocabulary';
import type { FailureList } from '@/lib/analysis/failures/replies';
import { FailedInvocations } from './failed-invocations';
import { GroupTable } from './group-table';
import { CLASS_LOOKS, STATUS_NAMES } from './looks';

const PATH = '/api/v1/failures';
const PAGE = 15;
const RULES = { class: [...CLASSES, FAULTS.join(',')], status: GROUP_STATUSES };

interface Family {
  title: string;
  description: string;
  classes: readonly FailureClass[];
}

const REGRESSIONS: Family = {
  title: 'Regressions',
  description: 'Resolved, and then seen again in the release with the fix or a later one.',
  classes: CLASSES,
};

const FAMILIES: Family[] = [
  { title: 'Defects', description: 'These need a fix in the code.', classes: ['defect'] },
  {
    title: 'Platform errors',
    description: 'Cloudflare resets, lost connections and overload.',
    classes: ['overload', 'transient'],
  },
  {
    title: 'Refused requests and caller errors',
    description: 'These requests were invalid or refused by the host. They do not affect a workspace’s status.',
    classes: ['conflict', 'caller'],
  },
];

export function FailuresPage(): ReactNode {
  const view = useView(RULES);
  const { filters, set } = view;
  const chosen = (family: Family): Family => ({
    ...family,
    classes: family.classes.filter((kind) => filters.class?.split(',').includes(kind) ?? true),
  });
  // Every reply counts all classes, so the read for regressions serves the counts too.
  const { data, isPlaceholderData } = useViewApi<FailureList>(view, PATH, {
    class: chosen(REGRESSIONS).classes,
    status: 'regressed',
    limit: PAGE,
  });
  return (
    <FilteredPage
      title="Failures"
      description="Operations that did not succeed, grouped by cause."
      view={view}
      shown={isPlaceholderData ? undefined : data}
      controls={
        <ChoiceFilter
          label="Status"
          none="Any status"
          value={filters.status}
          options={STATUS_NAMES}
          onChange={(status) => set({ status })}
        />
      }
    >
      <QuietNotice />
      <CountFilter
        label="Filter by class"
        looks={CLASS_LOOKS}
        counts={data?.counts}
        value={filters.class}
        onChange={(kind) => set({ class: kind })}
      />
      {filters.status === null && Boolean(data?.groups.length) && (
        <Groups view={view} {...chosen(REGRESSIONS)} regressed />
      )}
      {filters.status === null && filters.class === null && <FailedInvocations view={view} />}
      {FAMILIES.map(chosen).map(
        (family) => family.classes.length > 0 && <Groups key={family.title} view={view} {...family} />,
      )}
    </FilteredPage>
  );
}

function Groups({
  view,
  title,
  description,
  classes,
  regressed,
}: Family & { view: View<'status'>; regressed?: boolean }): ReactNode {
  const links = useLinks(view);
  const pages = usePages([view.range, view.filters]);
  const status = regressed ? 'regressed' : view.filters.status;
  const query = useViewApi<FailureList>(view, PATH, { class: classes, status, limit: PAGE, cursor: pages.cursor });
  return (
    <Reading query={query}>
      {({ groups, next_cursor }) => (
        <Section title={title} description={description} flush className={regressed ? 'border-danger' : undefined}>
          {groups.length > 0 ? (
            <GroupTable label={`Groups: ${title}`} groups={groups} links={links} />
          ) : (
            <p className="px-4 py-3 text-muted">
              {status ? `No ${status} failures in this range.` : 'No failures in this range.'}
            </p>
          )}
          <Pager label={title} pages={pages} next={next_cursor} />
        </Section>
      )}
    </Reading>
  );
}
