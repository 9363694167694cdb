import { route } from '@/lib/api/route';
import { listReleases, releasesQuery } from '@/lib/releases/list-releases';
import { releaseList } from '@/lib/releases/replies';

export const GET = route(
  { summary: 'List the known releases with their adoption', right: 'read', query: releasesQuery, reply: releaseList },
  ({ db, env, query }) => listReleases(db, env, query),
);
