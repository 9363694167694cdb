import type { Logger } from 'pino';
import { driverMessage } from '@/db/errors';
import type { Db } from '@/db/sql';
import { dbFor } from '@/db/workloads';
import { problemToRetry } from '@/lib/core/api/fault';
import { isProblem, Problem } from '@/lib/core/api/problem';
import type { EncryptionKeys } from '@/lib/core/encryption';
import type { Settings } from '@/lib/core/settings';
import { SECOND } from '@/lib/core/time';
import { runAction } from './actions';
import type { Caller, Right } from './caller';
import { cookieSecret } from './cookie-secret';
import { issueDemoLink } from './demo';
import { createKeyring } from './keyring';
import type { KeySettings } from './keys';
import { runOidcStep } from './oidc';
import { permit } from './permit';
import { requireSameOrigin } from './same-origin';
import { createSessions } from './sessions';
import { issueSetupLink } from './setup';

/** Who is calling, and what they may do. Refusals are thrown as a `Problem`; a database that is away is 503. */
export interface Access {
  /** By key, or else by cookie. */
  identify(request: Request): Promise<Caller>;
  identifyKey(authorization: string | undefined): Promise<Caller>;
  /** By cookie; null when signed out. */
  findUser(headers: Headers): Promise<Caller | null>;
  permit(caller: Caller, right: Right, env: string): void;
  /** Signs in or out, by password or by one-time link. */
  act(action: string, request: Request): Promise<Response>;
  /** Sends the browser to the OIDC provider, or takes it back. */
  singleSignOn(step: string, request: Request): Promise<Response>;
  /** Makes a revocation take effect at once in this process. Others follow within a second. */
  forgetKeys(): void;
  /** Null once an admin exists. */
  setupLink(): Promise<string | null>;
  demoLink(): Promise<string>;
}

interface Parts {
  db: Db;
  settings: KeySettings & EncryptionKeys & Pick<Settings, 'publicUrl' | 'oidc'>;
  log: Logger;
  now: () => number;
}

export function createAccess({ db, settings, log, now }: Parts): Access {
  const { publicUrl } = settings;
  const sessions = createSessions(dbFor(db, 'paging'), publicUrl, cookieSecret(settings));
  const keyring = createKeyring(dbFor(db, 'ingest'), settings, now);
  const absolute = (path: string): string => new URL(path, publicUrl).href;
  let loggedAt = Number.NEGATIVE_INFINITY;

  function refuse(error: unknown): never {
    if (isProblem(error)) throw error;
    // Once a second, as ingest fails by the thousand. The driver's words only: the wrappers quote session tokens.
    if (Math.abs(now() - loggedAt) >= SECOND) {
      loggedAt = now();
      log.error({ cause: driverMessage(error) }, 'Could not check a request’s credentials');
    }
    throw problemToRetry(error);
  }

  const identifyKey: Access['identifyKey'] = (authorization) => keyring.identify(authorization).catch(refuse);
  const findUser: Access['findUser'] = (headers) => sessions.find(headers).catch(refuse);

  return {
    identifyKey,
    findUser,
    permit,
    async identify(request) {
      const authorization = request.headers.get('authorization');
      // Other schemes may belong to a proxy in front, and must not hide the cookie.
      const user = /^bearer\b/i.test(authorization ?? '') ? null : await findUser(request.headers);
      if (user) {
        requireSameOrigin(request, publicUrl);
        return user;
      }
      if (!authorization) throw new Problem(401, 'Sign in, or send a key as "Authorization: Bearer KEY".');
      return identifyKey(authorization);
    },
    act: (action, request) => runAction({ db, sessions, publicUrl, now: now() }, action, request).catch(refuse),
    singleSignOn: (step, request) =>
      runOidcStep({ db, sessions, settings, log, now: now() }, step, request).catch(refuse),
    forgetKeys: keyring.forget,
    setupLink: () => issueSetupLink(db, now()).then((path) => path && absolute(path)),
    demoLink: () => issueDemoLink(db, now()).then(absolute),
  };
}
