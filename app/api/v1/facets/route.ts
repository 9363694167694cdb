import { may } from '@/lib/access/auth/caller';
import { readFacets } from '@/lib/analysis/search/read-facets';
import { facets } from '@/lib/analysis/search/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  { summary: 'List the known environments, workspaces, releases and hosts', right: 'read', reply: facets },
  ({ db, env, caller }) => readFacets(db, env, (other) => may(caller, 'read', other)),
);
