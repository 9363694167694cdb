import { pino } from 'pino';
import { expect } from 'vitest';
import { createAccess } from '@/lib/access/auth/access';
import { issueResetByCommand } from '@/lib/access/auth/reset';
import { createReads } from '@/lib/web/reads';
import { testSettings } from '@/tests/support/settings';

export const EMAIL = 'ada@example.com';
export const PASSWORD = 'a long enough password';
export const ORIGIN = 'http://127.0.0.1:3000';

export const tokenOf = (link) => new URL(link).searchParams.get('token');
export const cookieOf = (response) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
export const refusal = (status, words = '') => ({ status, message: expect.stringContaining(words) });

/** One replica's access on `db`, with a clock that the test moves. */
export async function replica(db, env = {}, clock = { time: Date.now() }) {
  const lines = [];
  const log = pino({}, { write: (line) => lines.push(line) });
  const parts = { db, settings: testSettings(env), log, now: () => clock.time };
  const access = createAccess(parts);
  const request = (method, headers, body?) =>
    new Request(`${ORIGIN}/api`, { method, headers: { 'content-type': 'application/json', ...headers }, body });
  const act = (action, body, headers = {}) => access.act(action, request('POST', headers, JSON.stringify(body)));
  return {
    runtime: { ...parts, access, reads: createReads(parts) },
    access,
    clock,
    lines,
    act,
    identify: (headers, method = 'GET') => access.identify(request(method, headers)),
    signIn: (password = PASSWORD, email = EMAIL, headers = {}) => act('sign-in', { email, password }, headers),
    resetLink: async (email?) => ORIGIN + (await issueResetByCommand(db, email, clock.time)).path,
    /** Creates the admin and returns their cookie. */
    async setUp() {
      const token = tokenOf(await access.setupLink());
      return cookieOf(await act('setup', { token, email: EMAIL, password: PASSWORD }));
    },
  };
}
