import { route } from '@/lib/api/route';
import { offlineSeries } from '@/lib/liveness/replies';
import { offlineQuery, readOffline } from '@/lib/recovery/read-offline';

export const GET = route({ right: 'read', query: offlineQuery, reply: offlineSeries }, ({ db, env, query, now }) =>
  readOffline(db, env, query, now),
);
