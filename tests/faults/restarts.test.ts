import { once } from 'node:events';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '@/db/open';
import { eventsQuery } from '@/lib/analysis/search/events-query';
import { listEvents } from '@/lib/analysis/search/list-events';
import { MINUTE } from '@/lib/core/time';
import { freshEnv, heartbeat } from '../server/client';
import { defaultDriver, describeDrivers } from '../support/databases';
import { INGEST_KEY, type Options, type Rollcall, startRollcall } from '../support/server';
import { createClock } from './clock';
import { health, openPost, PATIENTLY } from './requests';
import { startTraffic } from './traffic';

describeDrivers('a server', (driver) => {
  const clock = createClock();
  let env: Options['env'];
  let server: Rollcall;
  beforeAll(async () => {
    env = { ...(await freshEnv(driver)), ...clock.env };
    server = await startRollcall({ env });
  });
  afterAll(() => server?.stop());

  it('loses nothing to kill -9 during writes, and blames no agent for the time that it was down', async () => {
    const traffic = startTraffic([server.url], { now: clock.now });
    await traffic.midWrite();
    await server.stop('SIGKILL');
    clock.skip(10 * MINUTE);
    // Through npm, which saves the next test a start. Only once, since npm passes on no flags for V8.
    server = await startRollcall({ env: { ...env, PORT: String(server.port) }, npm: driver === defaultDriver() });
    await traffic.expectNoHarm(server);
  });

  it('finishes a request under way when it, or `npm start`, gets SIGTERM', async () => {
    const { upload, answer } = openPost(server.url, INGEST_KEY, { expect: '100-continue' });
    await once(upload, 'continue');
    const exited = server.stop();
    await vi.waitFor(() => expect(health(server.url)).rejects.toThrow(), PATIENTLY);
    upload.end(JSON.stringify(heartbeat('slow', { stopping: true })));
    expect([(await answer).status, await exited]).toEqual([200, 0]);

    const { db, close } = await openDatabase({ databaseUrl: env.DATABASE_URL, dataDir: env.ROLLCALL_DATA_DIR });
    onTestFinished(close);
    const { events } = await listEvents(db, 'production', eventsQuery.parse({ agent_id: 'slow' }), clock.now() + 1);
    expect(events).toMatchObject([{ agent_id: 'slow' }]);
  });
});
