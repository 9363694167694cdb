// A small adapter: it heartbeats to a workspace every second, and reports each answer to Rollcall.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

const [workspaceUrl, rollcallUrl, key] = process.argv.slice(2);
const agent = { workspace_id: 'design', agent_id: 'reviewer', instance_id: randomUUID(), interval_ms: 1000 };

for (;;) {
  const { ok, status } = await fetch(workspaceUrl, { method: 'POST' });
  const heartbeat = { ...agent, event: 'heartbeat', time: Date.now(), ok, http_status: ok ? null : status };
  // Not awaited, so that a slow Rollcall cannot make the agent miss a beat.
  void fetch(`${rollcallUrl}/api/v1/events`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}` },
    body: JSON.stringify(heartbeat),
  });
  await sleep(agent.interval_ms);
}
