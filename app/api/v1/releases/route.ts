import { listReleases, releasesQuery } from '@/lib/analysis/releases/list-releases';
import { releaseList } from '@/lib/analysis/releases/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'List releases, newest first, with their adoption',
    right: 'read',
    workload: 'heavy',
    query: releasesQuery,
    reply: releaseList,
  },
  ({ db, env, query }) => listReleases(db, env, query),
);
