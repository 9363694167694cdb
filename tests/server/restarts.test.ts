import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { describeDrivers } from '../support/databases';
import { INGEST_KEY } from '../support/server';
import { freshEnv, heartbeat, read, send, startForTest, storedAgents } from './client';

describeDrivers('a restart', (driver) => {
  it('finishes a request under way when `npm start` gets SIGTERM', async () => {
    const env = await freshEnv(driver);
    const server = await startForTest({ env, npm: true });
    const slow = request(`${server.url}/api/v1/events`, {
      method: 'POST',
      headers: { authorization: `Bearer ${INGEST_KEY}`, expect: '100-continue' },
    });
    await once(slow, 'continue');
    const exited = server.stop();
    await vi.waitFor(() => expect(fetch(`${server.url}/api/health`)).rejects.toThrow(), { timeout: 10_000 });

    const [response] = await once(slow.end(JSON.stringify(heartbeat('slow'))), 'response');
    expect(await json(response)).toMatchObject({ accepted: 1 });
    expect(await exited).toBe(0);
    expect(await storedAgents(await startForTest({ env }))).toEqual(['slow']);
  });

  it('keeps every acknowledged event through kill -9', async () => {
    const env = await freshEnv(driver);
    const server = await startForTest({ env });
    const acknowledged: string[] = [];
    const sendUntilDead = async (sender: number) => {
      for (let n = 0; ; n++) {
        const response = await send(server, heartbeat(`${sender}-${n}`)).catch(() => null);
        if (!response) return;
        expect(response.status).toBe(200);
        if (acknowledged.push(`${sender}-${n}`) === 150) server.child.kill('SIGKILL');
      }
    };
    await Promise.all(Array.from({ length: 12 }, (_, sender) => sendUntilDead(sender)));
    expect(await server.exited).toBeNull();
    expect(await storedAgents(await startForTest({ env }))).toEqual(expect.arrayContaining(acknowledged));
  });

  it('does not blame its own downtime on an agent', async () => {
    const env = await freshEnv(driver);
    const server = await startForTest({ env });
    await send(server, heartbeat('patient', { interval_ms: 3000 }));
    await server.stop('SIGKILL');
    // The one rule that needs real time to pass: three intervals with no process at all.
    await sleep(9200);
    const again = await startForTest({ env });
    expect((await read(again, 'agents')).agents).toMatchObject([{ state: 'unknown' }]);
    await send(again, heartbeat('patient'));
    expect((await read(again, 'agents')).agents).toMatchObject([{ state: 'online' }]);
    expect((await read(again, 'outages')).outages).toEqual([]);
  });
});
