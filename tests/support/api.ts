import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createWriteQueue } from '@/lib/ingest/queue/write-queue';
import { shareRuntime } from '@/lib/web/runtime';
import { cookieOf, ORIGIN, PASSWORD, replica, tokenOf } from '../access/auth/harness';

const APP = join(import.meta.dirname, '../../app');
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
const ADMIN_KEY = 'admin-key-of-the-environment';

async function discover() {
  const found = new Map();
  for (const file of readdirSync(APP, { recursive: true, encoding: 'utf8' }).sort()) {
    const path = /^(.*)\/route\.[jt]sx?$/.exec(`/${file}`)?.[1];
    if (path === undefined) continue;
    const exported = await import(join(APP, file));
    for (const method of METHODS) if (exported[method]) found.set(`${method} ${path}`, exported[method]);
  }
  return found;
}

/** Every handler under app/, by method and path. */
export const HANDLERS = await discover();

/** The real route handlers on `db`, called in this process. `route` is as in `DELETE /api/v1/keys/[id]`. */
export async function openApi(db, env = {}, clock = { time: Date.now() }) {
  const app = await replica(db, { ROLLCALL_ADMIN_KEY: ADMIN_KEY, ...env }, clock);
  const runtime = { ...app.runtime, writeQueue: createWriteQueue(app.runtime), stalledJobs: () => [] };
  const root = { authorization: `Bearer ${ADMIN_KEY}` };

  function call(headers, route, { params = {}, query = {}, body = undefined } = {}): Promise<Response> {
    shareRuntime(runtime);
    const [method, template] = route.split(' ');
    const path = template.replace(/\[(\w+)\]/g, (_, name) => encodeURIComponent(params[name]));
    const request = new Request(`${ORIGIN}${path}?${new URLSearchParams(query)}`, {
      method,
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
    const texts = Object.fromEntries(Object.entries(params).map(([name, value]) => [name, String(value)]));
    return HANDLERS.get(route)(request, { params: Promise.resolve(texts) });
  }

  /** As the admin key; it must succeed. */
  async function must(route, parts = {}) {
    const response = await call(root, route, parts);
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response.json();
  }
  const invite = (email, role = 'viewer') => must('POST /api/v1/invitations', { body: { email, role } });

  return {
    ...{ ...app, runtime, root, call, must, invite },
    audit: async (query = {}) => (await must('GET /api/v1/audit', { query })).entries,
    /** Invites someone, who joins. */
    async member(email, role) {
      const token = tokenOf((await invite(email, role)).url);
      const headers = { cookie: cookieOf(await app.act('join', { token, password: PASSWORD })) };
      return { headers, id: (await app.identify(headers)).id };
    },
  };
}
