import { previewMute } from '@/lib/alerting/mutes/mutes';
import { mutePreview } from '@/lib/alerting/mutes/replies';
import { previewQuery } from '@/lib/alerting/mutes/requests';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Count the agents that a mute would cover',
    right: 'respond',
    workload: 'heavy',
    query: previewQuery,
    reply: mutePreview,
  },
  ({ db, env, query }) => previewMute(db, env, query),
);
