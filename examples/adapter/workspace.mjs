import { throwIfRefused } from 'rollcall-client';

/** @import { CallContext } from 'rollcall-client' */
/** @typedef {{ id: string, type: string, payload: { content?: string, action?: string, mode?: string } }} WorkspaceEvent */
/** @typedef {(session: string, cursor: string | undefined, context: CallContext) => Promise<WorkspaceEvent[]>} Poll */
/**
 * @typedef {object} WorkspaceCalls
 * @property {(context: CallContext) => Promise<string>} join
 * @property {(session: string, context: CallContext) => Promise<unknown>} heartbeat
 * @property {(session: string, context: CallContext) => Promise<unknown>} leave
 * @property {Poll} pollMessages
 * @property {Poll} pollControls
 */

/**
 * The calls of an agent launcher's workspace. None of them retries: that is the supervisor's job.
 * @param {{ url: string, token: string, network: string, agent: string }} workspace
 * @returns {WorkspaceCalls}
 */
export function workspaceCalls({ url, token, network, agent }) {
  /** @type {(path: string, context: CallContext, body?: object) => Promise<{ session_id: string, events: WorkspaceEvent[] }>} */
  const request = async (path, { signal }, body) => {
    const response = await fetch(`${url.replace(/\/$/, '')}/v1/${path}`, {
      signal,
      headers: { 'content-type': 'application/json', 'x-workspace-token': token },
      ...(body && { method: 'POST', body: JSON.stringify({ agent_name: agent, network, ...body }) }),
    });
    await throwIfRefused(response);
    return (await response.json()).data;
  };
  /** @type {(type: string) => Poll} */
  const poll = (type) => async (_session, after, context) =>
    (await request(`events?${new URLSearchParams({ network, type, ...(after && { after }) })}`, context)).events;

  return {
    join: async (context) => (await request('join', context, { token })).session_id,
    heartbeat: (session, context) => request('heartbeat', context, { session_id: session }),
    leave: (_session, context) => request('leave', context, {}),
    pollMessages: poll('workspace.message.posted'),
    pollControls: poll('workspace.agent.control'),
  };
}
