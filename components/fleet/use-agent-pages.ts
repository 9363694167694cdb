import type { UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { useApi } from '@/components/data/use-api';
import type { AgentList } from '@/lib/liveness/replies';
import type { Filters } from './use-filters';

const PAGE_SIZE = 50;

export interface AgentPages {
  query: UseQueryResult<AgentList>;
  offset: number;
  previous?: () => void;
  next?: () => void;
}

/** One live page of the agents that match. New filters start again from the first. */
export function useAgentPages(filters: Filters): AgentPages {
  const scope = JSON.stringify(filters);
  const [trail, setTrail] = useState({ scope, cursors: [] as string[] });
  if (trail.scope !== scope) setTrail({ scope, cursors: [] });
  const { cursors } = trail;
  const query = useApi<AgentList>('/api/v1/agents', {
    ...filters,
    history: true,
    limit: PAGE_SIZE,
    cursor: cursors.at(-1),
  });
  const following = query.isPlaceholderData ? null : query.data?.next_cursor;
  return {
    query,
    offset: cursors.length * PAGE_SIZE,
    previous: cursors.length > 0 ? () => setTrail({ scope, cursors: cursors.slice(0, -1) }) : undefined,
    next: following ? () => setTrail({ scope, cursors: [...cursors, following] }) : undefined,
  };
}
