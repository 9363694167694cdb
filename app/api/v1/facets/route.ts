import { route } from '@/lib/api/route';
import { may } from '@/lib/auth/caller';
import { readFacets } from '@/lib/liveness/read-facets';
import { facets } from '@/lib/liveness/replies';

export const GET = route(
  { summary: 'List the known environments, workspaces, releases and hosts', right: 'read', reply: facets },
  ({ db, env, caller }) => readFacets(db, env, (other) => may(caller, 'read', other)),
);
