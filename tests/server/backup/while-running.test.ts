import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { maintain } from '@/db/drivers';
import { lockFolder } from '@/db/folder-lock';
import { openDatabase } from '@/db/open';
import { DAY, iso } from '@/lib/core/time';
import { backupCommand, restoreCommand } from '@/lib/server/backup/commands';
import { heartbeat, send } from '@/tests/server/client';
import { freshPlace, scratchFolder } from '@/tests/support/databases';
import { startInProcess } from '@/tests/support/in-process';
import { createDatabase } from '@/tests/support/postgres';
import { rows } from '@/tests/support/rows';

test('a backup of the embedded database under writes and vacuums restores to one moment', async () => {
  const place = await freshPlace('PGlite');
  const { db, close } = await openDatabase(place);
  const server = await startInProcess(db);
  onTestFinished(() => server.stop().then(close));

  // One commit each, over several tables and days, so that a copy of two moments would not add up.
  let sent = 0;
  async function write(): Promise<void> {
    const time = iso(Date.now() - (sent % 5) * DAY);
    const operation = { event: 'workspace_operation', operation: 'save', outcome: 'success', workspace_id: 'w' };
    const reply = await send(server, [heartbeat(`agent-${sent}`, { time }), { ...operation, id: sent, time }]);
    expect(await reply.json()).toMatchObject({ accepted: 2 });
    if (++sent % 3 === 0) await maintain(db);
  }
  for (let count = 0; count < 4; count++) await write();

  const file = join(scratchFolder(), 'backup.gz');
  let isDone = false;
  const saving = backupCommand(place, file).finally(() => {
    isDone = true;
  });
  while (!isDone && sent < 20) await write();
  await saving;
  expect(readdirSync(dirname(file))).toEqual(['backup.gz']);

  const shared = process.env.TEST_POSTGRES_URL;
  const target = { dataDir: scratchFolder(), databaseUrl: shared ? await createDatabase(shared) : undefined };
  await restoreCommand(target, file);
  const restored = await openDatabase(target);
  onTestFinished(restored.close);
  const agents = (await rows(restored.db, sql`select agent_id from agents order by id`)).map((row) => row.agent_id);
  expect(agents.length).toBeGreaterThanOrEqual(4);
  expect(agents).toEqual(Array.from(agents, (_, index) => `agent-${index}`));
  const counts = sql`select (select count(*) from signals) as signals, (select count(*) from events) as events`;
  expect(await rows(restored.db, counts)).toEqual([{ signals: agents.length, events: agents.length }]);

  const lastCheckpoint = () => rows(db, sql`select checkpoint_lsn::text from pg_control_checkpoint()`);
  const before = await lastCheckpoint();
  const unlock = await lockFolder(place.dataDir, 'copy');
  await maintain(db);
  expect(await lastCheckpoint()).toEqual(before);
  unlock();
  await maintain(db);
  expect(await lastCheckpoint()).not.toEqual(before);
});
