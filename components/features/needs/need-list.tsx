'use client';

import { CloudOff, UserCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useApi } from '@/components/data/use-api';
import { useMay } from '@/components/data/use-may';
import { SettleDialog } from '@/components/features/operations/settle-dialog';
import { useStale } from '@/components/features/operations/use-stale';
import { Pager, usePages } from '@/components/shared/lists/pager';
import { Empty, Loaded } from '@/components/ui/states';
import type { Need, NeedList as Reply } from '@/lib/analysis/operations/needs/replies';
import { NeedItem, nameOf } from './need-item';

const PAGE_SIZE = 20;

type NeedStatus = 'open' | 'settled';

export const useNeeds = (
  status: NeedStatus,
  workspace_id?: string,
  cursor?: string,
  agent_id?: string,
): ReturnType<typeof useApi<Reply>> =>
  useApi<Reply>('/api/v1/needs', { status, workspace_id, agent_id, cursor, limit: PAGE_SIZE }, { keepPrevious: false });

function NoNeeds({ status, stale }: { status: NeedStatus; stale: boolean }): ReactNode {
  if (status === 'settled') {
    return <Empty title="Nothing has been settled">Items move here once a person or a later event settles them.</Empty>;
  }
  return (
    <Empty
      title={stale ? 'No open items at the last update' : 'Nothing needs a person'}
      icon={stale ? CloudOff : UserCheck}
    >
      A commit with an unknown result, or an unresolved recovery entry, appears here when a sender reports it.
    </Empty>
  );
}

interface NeedListProps {
  workspaceId?: string;
  agentId?: string;
  status?: NeedStatus;
}

/** For the body of a flush card. Remount it when its props change. */
export function NeedList({ workspaceId, agentId, status = 'open' }: NeedListProps): ReactNode {
  const pages = usePages(null);
  // Kept here, so that a half-written note outlives a refresh that takes its row away.
  const [settling, setSettling] = useState<Need | null>(null);
  const query = useNeeds(status, workspaceId, pages.cursor, agentId);
  const stale = useStale(query);
  const mayRespond = useMay('respond');
  if (query.data?.needs.length === 0 && pages.cursor) pages.go(pages.trail.slice(0, -1));
  return (
    <>
      <Loaded query={query}>
        {({ needs }) =>
          needs.length === 0 ? (
            <NoNeeds status={status} stale={stale} />
          ) : (
            <ul aria-label={status === 'open' ? 'Open items' : 'Settled items'} className="divide-y">
              {needs.map((need) => (
                <NeedItem key={need.id} need={need} onSettle={mayRespond ? () => setSettling(need) : undefined} />
              ))}
            </ul>
          )
        }
      </Loaded>
      <Pager label="items" pages={pages} next={query.data?.next_cursor ?? null} />
      {settling && (
        <SettleDialog
          subject={nameOf(settling)}
          target={{ id: settling.id }}
          shown={settling}
          onClose={() => setSettling(null)}
        />
      )}
    </>
  );
}
