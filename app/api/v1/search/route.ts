import { searchResults } from '@/lib/analysis/search/replies';
import { search, searchQuery } from '@/lib/analysis/search/search';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Search operations, agents and workspaces',
    right: 'read',
    workload: 'heavy',
    query: searchQuery,
    reply: searchResults,
  },
  ({ db, env, query, now }) => search(db, env, query, now),
);
