'use client';

import { type ReactNode, useState } from 'react';
import { useRefresh } from '@/components/data/use-api';
import { OpenIncidents } from '@/components/features/incidents/open-incidents';
import { Welcome } from '@/components/features/welcome/welcome';
import { useFleetStatus } from '@/components/shared/status/fleet-status';
import { Card } from '@/components/ui/card';
import { Failed, Loading } from '@/components/ui/states';
import { AgentsSection } from './agents-section';
import { FleetHeadline } from './fleet-headline';
import { useAgentPages } from './use-agent-pages';
import { isFiltered, useFilters } from './use-filters';

export function FleetPage({ publicUrl }: { publicUrl: string }): ReactNode {
  const { fleet, error, headline, isDemoStopped } = useFleetStatus();
  const [filters] = useFilters();
  // Here, so that the list is read alongside the status and not after it.
  const pages = useAgentPages(filters);
  const refresh = useRefresh();
  const populated = fleet !== undefined && Object.values(fleet.counts).some((count) => count > 0);
  // It stays up after the first agent lands: it holds a key that cannot be shown again.
  const [welcoming, setWelcoming] = useState(false);
  if (fleet && !populated && !welcoming) setWelcoming(true);
  return (
    <>
      {/* Side by side where there is room, so that an incident that opens moves no row under the pointer. */}
      <div className="grid grid-cols-1 gap-x-6 gap-y-3 lg:auto-cols-[26rem] lg:grid-flow-col">
        <FleetHeadline
          headline={headline}
          doubts={headline?.level === 'warn' ? fleet?.doubts : undefined}
          filtered={populated && isFiltered(filters)}
        />
        {!isDemoStopped && <OpenIncidents />}
      </div>
      {!fleet && <Card>{error ? <Failed error={error} onRetry={refresh} /> : <Loading rows={8} />}</Card>}
      {welcoming && <Welcome publicUrl={publicUrl} onDone={populated ? () => setWelcoming(false) : undefined} />}
      {populated && <AgentsSection pages={pages} />}
    </>
  );
}
