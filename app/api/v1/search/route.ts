import { route } from '@/lib/api/route';
import { searchResults } from '@/lib/search/replies';
import { search, searchQuery } from '@/lib/search/search';

export const GET = route(
  { summary: 'Search operations, agents and workspaces', right: 'read', query: searchQuery, reply: searchResults },
  ({ db, env, query, now }) => search(db, env, query, now),
);
