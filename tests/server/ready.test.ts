import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { openDatabase } from '@/db/open';
import { observe } from '@/lib/agents/liveness/observe';
import { describeDb, freshPlace } from '@/tests/support/databases';
import { startInProcess } from '@/tests/support/in-process';

test('a process is ready while jobs stall, and not while writes are stuck or the database is away', async () => {
  const { db, close } = await openDatabase(await freshPlace());
  const { url, runtime, stop } = await startInProcess(db);
  const status = async (check: string) => (await fetch(`${url}/api/${check}`)).status;
  await observe(db, 0);
  runtime.stalledJobs = () => ['observe', 'retention'];
  expect([await status('ready'), await status('health')]).toEqual([200, 503]);

  const { isBlocked } = runtime.writeQueue;
  runtime.writeQueue.isBlocked = () => true;
  expect(await status('ready')).toBe(503);
  runtime.writeQueue.isBlocked = isBlocked;
  await close();
  expect(await status('ready')).toBe(503);
  await stop();
});

describeDb('a process that is shutting down', (context) => {
  test('is not ready, on a connection that is still open', async () => {
    const { url, port, stop } = await startInProcess(context.db);
    const [sender, probe] = [connect(port, '127.0.0.1'), connect(port, '127.0.0.1')];
    // An unfinished upload keeps the server from closing its connections.
    sender.write('POST /api/v1/events HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\nExpect: 100-continue\r\n\r\n');
    probe.write('GET /api/ready HTTP/1.1\r\n');
    await once(sender, 'data');
    expect((await fetch(`${url}/api/ready`)).status).toBe(200);
    const stopped = stop();
    probe.write('Host: a\r\n\r\n');
    expect(await text(probe)).toMatch(/^HTTP\/1.1 503.*shutting down/s);
    sender.destroy();
    await stopped;
  });
});
