import { listRepeatingMutes } from '@/lib/alerting/mutes/repeating-mutes';
import { repeatingMuteList } from '@/lib/alerting/mutes/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  { summary: 'List repeating mutes, each with its next window', right: 'read', reply: repeatingMuteList },
  ({ db, env, now }) => listRepeatingMutes(db, env, now),
);
