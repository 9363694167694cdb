import { readCoverage } from '@/lib/alerting/notifications/read-coverage';
import { coverage } from '@/lib/alerting/notifications/replies';
import { route } from '@/lib/web/route';

export const GET = route(
  { summary: 'List the trouble that would reach no channel', right: 'read', reply: coverage },
  ({ db, settings, env }) => readCoverage(db, settings, env),
);
