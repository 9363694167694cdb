import { eq, isNull, sql } from 'drizzle-orm';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readMigrations } from '@/db/migrate';
import type { Database } from '@/db/open';
import { keys, sessions } from '@/db/schema/auth';
import { channels } from '@/db/schema/notifications';
import { cookieSecret } from '@/lib/access/auth/cookie-secret';
import { createSessions } from '@/lib/access/auth/sessions';
import { mapSecrets } from '@/lib/alerting/notifications/channel-secrets';
import { createDispatcher } from '@/lib/alerting/notifications/dispatcher';
import { isPage } from '@/lib/alerting/notifications/reasons';
import { decrypt, encrypt } from '@/lib/core/encryption';
import { listTables } from '@/lib/server/backup/catalog';
import { readBackupFile } from '@/lib/server/backup/read-file';
import { encryptStored } from '@/lib/server/encryption/encrypt-stored';
import { JOBS } from '@/lib/server/jobs/jobs';
import { ORIGIN } from '@/tests/access/auth/harness';
import { startReceiver } from '@/tests/core/outbound/receiver';
import { contentsOf } from '@/tests/server/backup/contents';
import { openApi } from '@/tests/support/api';
import { describeDrivers } from '@/tests/support/databases';
import { LOGIN, startSmtp } from '@/tests/support/receivers/smtp';
import { aboutAgents, differences } from './differences';
import { FIXTURES, openWith } from './fixtures';

/** What the recording sends, and the release ignored. Today it is refused. */
const IGNORED_PARAMETERS = {
  'GET /api/v1/releases': ['from'],
  'GET /api/v1/recovery': ['limit'],
  'GET /api/v1/agents/timeline': ['from'],
};

/**
 * What today's paging does otherwise once the jobs run. Flagged agents join incident 12. A returning defect joins 4,
 * since 6 is acknowledged. The log of 7 says that it is muted, which moves later entries' ids. The two agents of 13
 * share no workspace, so it has no factor.
 */
const PAGED_OTHERWISE = [
  /^GET \/api\/v1\/incidents \{\} \.reply\.incidents\.[179]\./,
  /^GET \/api\/v1\/incidents\/\[id\] (\{"id":(12|6|4)\}|\{"id":7\} \.reply\.log:|\{"id":13\} \.reply\.log\.0\.id)/,
  /^GET \/api\/v1\/incidents( \{\} \.reply\.incidents\.0|\/\[id\] \{"id":13\} \.reply\.incident)\.factors: had 1 items, has 0$/,
  /^GET \/api\/v1\/deliveries .* \.reply\.deliveries: had/,
];

/** A released table's name, and its name today. */
const RENAMED_TABLES = {
  tallies: 'rollups',
  stints: 'release_intervals',
  sightings: 'occurrences',
  threads: 'notification_states',
  troubles: 'members',
  secrets: 'key_check',
};

for (const { name, backup, recording } of FIXTURES) {
  const { secrets, ports } = recording;
  const released = readMigrations().slice(0, recording.migrations.length);

  test(`the migrations of ${name} are unchanged`, () => {
    expect(released.map(({ folderMillis, hash }) => ({ folderMillis, hash }))).toEqual(recording.migrations);
  });

  describeDrivers(name, (driver) => {
    // The tests of a block run in order, on one database.
    describe('a database, migrated at the start', () => {
      const clock = { time: recording.before[0].time };
      let database: Database;
      let migrated: Awaited<ReturnType<typeof contentsOf>>;
      let api: Awaited<ReturnType<typeof openApi>>;
      let http: Awaited<ReturnType<typeof startReceiver>>;
      let smtp: Awaited<ReturnType<typeof startSmtp>>;

      beforeAll(async () => {
        [http, smtp] = [await startReceiver(), await startSmtp({ disabledCommands: ['STARTTLS'] })];
        http.answer = (response) => response.writeHead(202).end();
        database = await openWith(driver, backup, released);
        migrated = await contentsOf(database.db);
        api = await openApi(database.db, recording.settings, clock);
        await encryptStored(database.db, api.runtime.settings, clock.time);
      });
      afterAll(() => Promise.all([http.close(), smtp.close(), database?.close()]));

      async function runJobs() {
        for (const job of JOBS) if (!['deliveries', 'vacuum'].includes(job.name)) await job.run(api.runtime);
        // The job itself does not wait for its sends.
        const dispatcher = createDispatcher(api.runtime);
        await dispatcher.dispatch().then(dispatcher.idle);
      }

      /** The upgrade ends every sign-in, so each recorded one is made again. */
      const cookies = new Map();
      async function signedAgain(headers) {
        if (!headers.cookie) return headers;
        if (!cookies.has(headers.cookie)) {
          const [, token] = /=(\w+)\./.exec(headers.cookie);
          const [{ userId }] = await database.db.select().from(sessions).where(eq(sessions.token, token));
          const started = await createSessions(database.db, ORIGIN, cookieSecret(api.runtime.settings)).start(userId);
          cookies.set(headers.cookie, started[0].split(';')[0]);
        }
        return { cookie: cookies.get(headers.cookie) };
      }

      async function replay(steps): Promise<string[]> {
        const found: string[] = [];
        for (const { time, jobs, headers, route, status, reply, ...parts } of steps) {
          clock.time = time;
          if (jobs) {
            await runJobs();
            continue;
          }
          // The release added up all services. Its agents were all of one, and operations have a test below.
          const isComparison = route === 'GET /api/v1/releases/compare';
          const query = isComparison ? { ...parts.query, service: 'adapter' } : { ...parts.query };
          for (const name of IGNORED_PARAMETERS[route] ?? []) delete query[name];
          const response = await api.call(await signedAgain(headers), route, { ...parts, query });
          const today = { status: response.status, reply: await response.json() };
          const request = `${route} ${JSON.stringify({ ...parts.params, ...parts.query })}`;
          found.push(
            ...differences({ status, reply: isComparison ? aboutAgents(reply) : reply }, today, '').map(
              (difference) => `${request} ${difference}`,
            ),
          );
        }
        return found;
      }

      /** The receivers that the release sent to are gone, and their ports may be anyone's now. */
      async function redirectChannels() {
        const { settings } = api.runtime;
        for (const row of await database.db.select().from(channels)) {
          const clear = mapSecrets(row, (stored) => decrypt(settings, stored));
          const config = clear.config
            .replace(`:${ports.http}/`, `:${http.port}/`)
            .replace(`:${ports.smtp},`, `:${smtp.config.port},`);
          const moved = mapSecrets({ ...row, ...clear, config }, (text) => encrypt(settings, text));
          await database.db.update(channels).set(moved).where(eq(channels.id, row.id));
        }
        for (const { destination, config } of (await api.must('GET /api/v1/channels')).channels) {
          expect([http.port, smtp.config.port]).toContain(config.port ?? Number(new URL(destination).port));
        }
      }

      // So all that follows holds for a backup too.
      test('is the same, row for row, as its backup once that is restored', async () => {
        const restored = await openWith(driver, backup, readMigrations());
        onTestFinished(restored.close);
        expect(await contentsOf(restored.db)).toEqual(migrated);
      });

      test('no table has lost a row', async () => {
        const saved = {};
        for await (const part of readBackupFile(backup)) {
          if (!('rows' in part)) continue;
          const table = RENAMED_TABLES[part.table] ?? part.table;
          saved[table] = (saved[table] ?? 0) + part.rows.length;
        }
        const counts = {};
        for (const { name, path } of await listTables(database.db))
          counts[name] = await database.db.$count(sql.raw(path));
        // These now have a row for each service.
        const { releases, rollups, ...others } = saved;
        expect(counts).toMatchObject(others);
        expect(counts.releases).toBeGreaterThanOrEqual(releases);
        expect(counts.rollups).toBeGreaterThanOrEqual(rollups);
      });

      test('no secret is left in the clear, and no old cookie signs in', async () => {
        let [before, after, cookieSecretBefore] = ['', '', ''];
        for await (const part of readBackupFile(backup)) {
          if ('rows' in part) before += part.rows.join();
          if (part.table === 'secrets') cookieSecretBefore = /\w{48}/.exec(part.rows[0])[0];
        }
        for (const { path } of await listTables(database.db)) {
          after += JSON.stringify(await database.db.execute(sql.raw(`select t::text from ${path} t`)));
        }
        const urls = ['webhook', 'slack', 'alertmanager', 'gone', 'reports'].map((path) => `:${ports.http}/${path}`);
        for (const secret of [
          cookieSecretBefore,
          'whsec_',
          secrets.routingKey,
          LOGIN.password,
          'token=hush',
          ...urls,
        ]) {
          expect([before.includes(secret), after.includes(secret)], secret).toEqual([true, false]);
        }
        const { headers } = recording.before.find(({ headers }) => headers?.cookie);
        expect((await api.call(headers, 'GET /api/v1/agents')).status).toBe(401);
      });

      test('every reply holds what the release replied', async () => {
        expect(await replay(recording.before)).toEqual([]);
      });

      test('history is shared out among the services that sent it', async () => {
        const { services } = await api.must('GET /api/v1/releases');
        const names = [];
        for (const { service } of services) {
          const { releases } = await api.must('GET /api/v1/releases', { query: { service } });
          names.push([service, releases.map(({ release }) => release)]);
        }
        expect(Object.fromEntries(names)).toEqual({
          adapter: ['1.1', '1.0', '0.9'],
          worker: ['1.1', '1.0', '0.9'],
          cron: ['1.1'],
        });
        const { agents } = await api.must('GET /api/v1/agents');
        expect(new Set(agents.map(({ service }) => service))).toEqual(new Set(['adapter']));
        const released = recording.before.find(({ route }) => route === 'GET /api/v1/releases/compare').reply;
        const { a, b, measures } = await api.must('GET /api/v1/releases/compare', { query: { service: 'worker' } });
        const sweeps = 21;
        expect([a.operations, b.operations + sweeps]).toEqual([released.a.operations, released.b.operations]);
        expect(measures.session_open_recovery.b.n).toBe(released.measures.session_open_recovery.b.n);
      });

      test('keys, passwords and invitations work as before', async () => {
        const statusOf = async (key, route) =>
          (await api.call({ authorization: `Bearer ${secrets.keys[key]}` }, route)).status;
        expect(await statusOf('read', 'GET /api/v1/agents')).toBe(200);
        expect(await statusOf('read', 'GET /api/v1/users')).toBe(403);
        const failures = await api.call({ authorization: `Bearer ${secrets.keys.read}` }, 'GET /api/v1/failures');
        expect(await failures.json()).toEqual(await api.must('GET /api/v1/failures'));
        expect(await database.db.$count(keys, isNull(keys.createdBy))).toBe(0);
        expect(await statusOf('admin', 'GET /api/v1/users')).toBe(200);
        expect(await statusOf('revoked', 'GET /api/v1/agents')).toBe(401);
        expect((await api.signIn(secrets.password, secrets.email)).status).toBe(200);
        expect((await api.act('join', { token: secrets.invitation, password: secrets.password })).status).toBe(200);
      });

      test('new heartbeats, late signals and the background jobs end as they did in the release', async () => {
        await redirectChannels();
        const found = await replay(recording.after);
        expect(found.filter((line) => !PAGED_OTHERWISE.some((pattern) => pattern.test(line)))).toEqual([]);
      });

      test('channels use their old secrets, and no incident is announced twice', () => {
        const sentTo = (path) => http.requests.filter((request) => request.path.startsWith(path));
        const messages = sentTo('/webhook').map(({ headers, body }) => {
          const time = new Date(headers['webhook-timestamp'] * 1000);
          expect(headers['webhook-signature']).toBe(
            new Webhook(secrets.webhook).sign(headers['webhook-id'], time, body),
          );
          return JSON.parse(body).data;
        });
        const announced = recording.before
          .find(({ route }) => route === 'GET /api/v1/deliveries')
          .reply.deliveries.filter(({ channel, status }) => channel.kind === 'webhook' && status === 'delivered')
          .map(({ incident_id }) => incident_id);
        const opened = messages.filter(({ reason }) => reason === 'opened').map(({ incident }) => incident.id);
        // One was waiting in the outbox, and one is new.
        expect(opened.map((id) => announced.includes(id))).toEqual([false, false]);
        // Only what is new since the upgrade pages: the flagged agents, and the defect that returned.
        const pages = messages.filter(({ reason }) => reason !== 'opened' && isPage(reason));
        expect(pages.flatMap(({ reason, new_causes = [reason] }) => new_causes).sort()).toEqual([
          expect.stringMatching(/^FixedError /),
          'crash_loop',
          'flapping',
        ]);
        expect(JSON.parse(sentTo('/pagerduty')[0].body).routing_key).toBe(secrets.routingKey);
        for (const sent of [sentTo('/slack'), sentTo('/alertmanager'), smtp.logins, smtp.mails]) {
          expect(sent).not.toEqual([]);
        }
      });

      // Last, since it ends the sign-in that the recorded requests use.
      test('a link to reset a password still works', async () => {
        expect((await api.act('reset', { token: secrets.reset, password: 'another long password' })).status).toBe(200);
      });
    });
  });
}
