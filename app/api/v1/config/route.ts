import { applyConfig } from '@/lib/alerting/config/apply-config';
import { configState, exportConfig } from '@/lib/alerting/config/read-config';
import { appliedConfig, configuration } from '@/lib/alerting/config/replies';
import { applyQuery, configRequest } from '@/lib/alerting/config/requests';
import { route } from '@/lib/web/route';

export const GET = route(
  {
    summary: 'Export channels, groups, alert rules and repeating mutes, without secrets',
    right: 'admin',
    reply: configuration,
  },
  (call) => exportConfig({ ...call, by: call.caller.name }),
);

export const PUT = route(
  {
    summary: 'Apply a configuration, all or nothing, and list what changed',
    right: 'admin',
    query: applyQuery,
    body: configRequest,
    reply: appliedConfig,
    state: (call) => configState({ ...call, by: call.caller.name }, Object.keys(call.body.environments ?? {})),
  },
  (call) => applyConfig({ ...call, by: call.caller.name }, call.body, call.query),
);
