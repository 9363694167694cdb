import { route } from '@/lib/api/route';
import { listNeeds, needsQuery } from '@/lib/needs/list-needs';
import { needList } from '@/lib/needs/replies';

export const GET = route(
  { summary: 'List what needs a person', right: 'read', query: needsQuery, reply: needList },
  ({ db, env, query }) => listNeeds(db, env, query),
);
