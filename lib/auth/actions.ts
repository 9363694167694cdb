import type { Db } from '@/db/sql';
import { parseBody } from '@/lib/api/parse';
import { Problem } from '@/lib/api/problem';
import { enterDemo } from './demo';
import { demoForm, resetForm, setupForm, signInForm } from './forms';
import { resetPassword } from './reset';
import { requireSameOrigin } from './same-origin';
import type { Sessions } from './sessions';
import { setUp } from './setup';
import { clearTries, countTry } from './tries';

interface Context {
  db: Db;
  sessions: Sessions;
  publicUrl: string;
  now: number;
}

async function act({ db, sessions, now }: Context, action: string, request: Request): Promise<string[]> {
  switch (action) {
    case 'sign-in': {
      const form = await parseBody(signInForm, request);
      await countTry(db, form.email, now);
      const cookies = await sessions.signIn(form);
      await clearTries(db, form.email);
      return cookies;
    }
    case 'sign-out':
      return sessions.end(request.headers);
    case 'setup':
      return sessions.start(await setUp(db, await parseBody(setupForm, request), now));
    case 'reset':
      return sessions.start(await resetPassword(db, await parseBody(resetForm, request), now));
    case 'demo':
      return sessions.start(await enterDemo(db, (await parseBody(demoForm, request)).token, now));
    default:
      throw new Problem(404, 'There is no such action. Sign-up is closed.');
  }
}

/** Answers `POST /api/auth/ACTION`. Every action ends in a change of cookie. */
export async function runAction(context: Context, action: string, request: Request): Promise<Response> {
  requireSameOrigin(request, context.publicUrl);
  const cookies = await act(context, action, request);
  const secure = (request.headers.get('origin') ?? context.publicUrl).startsWith('https:');
  const headers = new Headers({ 'cache-control': 'no-store' });
  for (const cookie of cookies) headers.append('set-cookie', secure ? `${cookie}; Secure` : cookie);
  return Response.json({ signed_in: action !== 'sign-out' }, { headers });
}
