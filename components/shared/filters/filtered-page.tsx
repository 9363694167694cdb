'use client';

import { Link2Off, Pin } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { serverNow } from '@/components/data/clock';
import { withParams } from '@/components/data/url';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CopyButton } from '@/components/ui/copy-button';
import { PageHeader } from '@/components/ui/page-header';
import { Empty } from '@/components/ui/states';
import type { Span } from '@/lib/core/api/replies';
import { iso } from '@/lib/core/time';
import { FilterBar } from './filter-bar';
import { isMoving, resolveRange } from './range';
import type { View } from './use-view';

interface FilteredPageProps {
  title: string;
  description: ReactNode;
  view: View;
  /** The times on show, where the reply names them. */
  shown?: Span;
  actions?: ReactNode;
  /** The page's own filters. */
  subject?: ComponentProps<typeof FilterBar>['subject'];
  controls?: ReactNode;
  hidesRelease?: boolean;
  children: ReactNode;
}

/** A page whose range and filters are in its URL. While the URL holds a bad value, it says so and shows no figures. */
export function FilteredPage({
  title,
  description,
  view,
  shown,
  actions,
  subject,
  controls,
  hidesRelease,
  children,
}: FilteredPageProps): ReactNode {
  function pinned(): Span & { tz: string } {
    const { from, to } = resolveRange(view.range, serverNow());
    return { from: shown?.from ?? iso(from), to: shown?.to ?? iso(to), tz: view.zone };
  }
  async function pinnedLink(): Promise<string> {
    const url = new URL(location.href);
    url.searchParams.delete('range');
    return withParams(url.origin + url.pathname + url.search, { ...pinned() });
  }
  const sound = view.problems.length === 0;
  const sharing = (
    <>
      {actions}
      {isMoving(view.range) && (
        <Button title="Keep the current start and end times" onClick={() => view.set({ ...pinned(), range: null })}>
          <Pin aria-hidden />
          Pin range
        </Button>
      )}
      <CopyButton label="Copy pinned link" text={pinnedLink} />
    </>
  );
  return (
    <div className="grid grid-cols-1 gap-4">
      <PageHeader title={title} description={description} actions={sound && sharing} />
      <FilterBar view={view} subject={subject} hidesRelease={hidesRelease}>
        {controls}
      </FilterBar>
      {sound ? children : <BadLink view={view} />}
    </div>
  );
}

export function BadLink({ view: { problems, set } }: { view: Pick<View, 'problems' | 'set'> }): ReactNode {
  const resetToDefaults = (): void => set(Object.assign({}, ...problems.map(({ fix }) => fix)));
  return (
    <Card role="alert">
      <Empty
        title="This link contains an invalid value"
        icon={Link2Off}
        action={<Button onClick={resetToDefaults}>Use the default instead</Button>}
      >
        {problems.map(({ message }) => message).join(' ')}
      </Empty>
    </Card>
  );
}
