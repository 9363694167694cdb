import { savedThresholds, thresholds, thresholdsChange } from '@/lib/alerting/rules/replies';
import { readThresholds, setThresholds, warnOfRules } from '@/lib/alerting/rules/thresholds';
import { route } from '@/lib/web/route';

export const GET = route(
  { summary: 'Show the workspace alert rules', right: 'read', reply: thresholds },
  ({ db, env }) => readThresholds(db, env),
);

export const PUT = route(
  {
    summary: 'Change the given workspace alert rules',
    right: 'admin',
    inEnvironment: true,
    body: thresholdsChange,
    state: async ({ db, env }) => (await readThresholds(db, env)).rules,
    reply: savedThresholds,
  },
  async ({ db, env, body, caller, now }) => ({
    ...(await setThresholds(db, env, body, caller.name, now)),
    warnings: await warnOfRules(db, env),
  }),
);
