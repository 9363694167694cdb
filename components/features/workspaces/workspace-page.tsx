'use client';

import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { QuietNotice } from '@/components/features/connect/quiet-notice';
import { GroupTable } from '@/components/features/failures/group-table';
import { NeedList } from '@/components/features/needs/need-list';
import { OperationFigures } from '@/components/features/recovery/operation-figures';
import { SessionOpenFigures } from '@/components/features/recovery/session-open-figures';
import { toFrame } from '@/components/shared/charts/slots';
import { FilteredPage } from '@/components/shared/filters/filtered-page';
import { type Links, useLinks } from '@/components/shared/filters/use-links';
import { useView, type View } from '@/components/shared/filters/use-view';
import { useViewApi } from '@/components/shared/filters/use-view-api';
import { buttonClass } from '@/components/ui/button';
import { Section } from '@/components/ui/card';
import { Reading } from '@/components/ui/reading';
import { Unnamed } from '@/components/ui/unnamed';
import type { Figures, Recovery } from '@/lib/analysis/recovery/replies';
import type { WorkspaceDetail } from '@/lib/analysis/workspaces/replies';
import { Documents } from './documents';
import { NamedOperations } from './named-operations';
import { Summary } from './summary';

export function WorkspacePage(): ReactNode {
  const view = useView({});
  const links = useLinks(view);
  const id = view.filters.workspace_id;
  return (
    <FilteredPage
      title={id ?? 'Workspace'}
      description="What is failing in this workspace, and what needs a person."
      view={view}
      subject="workspace_id"
    >
      <QuietNotice />
      {id ? (
        <Sections key={id} id={id} view={view} links={links} />
      ) : (
        <Unnamed noun="workspace" list={links('/workspaces')} />
      )}
    </FilteredPage>
  );
}

function Sections({ id, view, links }: { id: string; view: View; links: Links }): ReactNode {
  const query = useViewApi<WorkspaceDetail>(view, '/api/v1/workspaces/detail');
  const recovery = useViewApi<Recovery>(view, '/api/v1/recovery');
  // Once shown the section stays, so that settling the last item does not pull it from under the person.
  const [hadNeeds, setHadNeeds] = useState(false);
  if (!hadNeeds && query.data?.workspace.needs) setHadNeeds(true);
  return (
    <Reading query={query}>
      {(detail) => (
        <>
          <Summary workspace={detail.workspace} links={links} />
          {hadNeeds && (
            <Section title="Needs a person" flush>
              <NeedList workspaceId={id} />
            </Section>
          )}
          <TopFailures groups={detail.top_failures} links={links} />
          <NamedOperations detail={detail} links={links} />
          <Reading query={recovery}>
            {(data) => {
              const report = {
                ...data,
                frame: toFrame<Figures>(data, data.tz),
                rows: links,
              };
              return (
                <>
                  <OperationFigures {...report} />
                  <SessionOpenFigures {...report} />
                </>
              );
            }}
          </Reading>
          <Documents detail={detail} links={links} />
        </>
      )}
    </Reading>
  );
}

function TopFailures({ groups, links }: { groups: WorkspaceDetail['top_failures']; links: Links }): ReactNode {
  const all = (
    <Link prefetch={false} href={links('/failures')} className={buttonClass({ size: 'sm' })}>
      All failures
    </Link>
  );
  return (
    <Section
      title="Top failures"
      description="Server-side failures first, then refused requests and caller errors."
      actions={all}
      flush
    >
      {groups.length === 0 ? (
        <p className="px-4 py-3 text-muted">No failures in this range.</p>
      ) : (
        <GroupTable label="Failure groups" groups={groups} links={links} />
      )}
    </Section>
  );
}
