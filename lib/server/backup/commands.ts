import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { driverMessage } from '@/db/errors';
import { readMigrations } from '@/db/migrate';
import { type Database, describePlace, isNew, openToBackUp, openUnmigrated } from '@/db/open';
import type { Db } from '@/db/sql';
import type { Settings } from '@/lib/core/settings';
import { encryptStored } from '@/lib/server/encryption/encrypt-stored';
import { describeKey, readKeyFile } from '@/lib/server/encryption/key-file';
import { backUp } from './back-up';
import { checkBackup, restore } from './restore';
import { draftOf, refuseToOverwrite } from './write-file';

const counted = (rows: number): string => `${rows.toLocaleString('en')} rows`;

function locate(command: string, operand: string | undefined): string {
  if (!operand) throw new Error(`Specify the file: rollcall ${command} FILE, or npm run ${command} -- FILE.`);
  // npm runs a script in the package's folder, not where it was typed.
  return resolve((process.env.npm_lifecycle_event === command && process.env.INIT_CWD) || '.', operand);
}

async function using<Result>(opening: Promise<Database>, work: (db: Db) => Promise<Result>): Promise<Result> {
  const { db, close } = await opening;
  return work(db).finally(close);
}

export async function backupCommand(place: Settings, operand: string | undefined): Promise<void> {
  const file = locate('backup', operand);
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  try {
    refuseToOverwrite(file);
    if (!existsSync(dirname(file))) throw new Error('its folder does not exist');
    if (isNew(place)) {
      throw new Error(
        `there is no database in ${place.dataDir}. Set ROLLCALL_DATA_DIR or DATABASE_URL as for the server`,
      );
    }
    const options = { known: readMigrations(), now: Date.now(), signal: stopping.signal };
    // So that half a file of secrets is not left behind.
    process.on('SIGINT', stop).on('SIGTERM', stop);
    const rows = await using(openToBackUp(place, draftOf(file), stopping.signal), (db) => backUp(db, file, options));
    console.log(
      `Saved ${counted(rows)} from ${describePlace(place)} to ${file}\nIt holds events and password hashes: keep it private.`,
    );
    console.log(
      `Also keep the encryption key (${describeKey(place)}), in another place. Without it, each channel's secret must be entered again.`,
    );
  } catch (error) {
    throw new Error(
      `No backup was written to ${file}: ${stopping.signal.aborted ? 'it was stopped' : driverMessage(error)}.`,
    );
  } finally {
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

export async function restoreCommand(place: Settings, operand: string | undefined): Promise<void> {
  const file = locate('restore', operand);
  try {
    const known = readMigrations();
    const header = await checkBackup(file, known);
    console.log(`Restoring the backup of ${header.taken_at} into ${describePlace(place)}…`);
    // It makes no key: this may be a container that is thrown away. With none, the first start encrypts.
    const keys = readKeyFile(place);
    const { rows, leftOut, hasOtherKey } = await using(openUnmigrated(place), (db) =>
      db.transaction(async (tx) => {
        const restored = await restore(tx, file, header, known);
        return { ...restored, hasOtherKey: keys.encryptionKey && !(await encryptStored(tx, keys, Date.now())) };
      }),
    );
    if (leftOut.length > 0) console.log(`Left out tables that are not Rollcall's: ${JSON.stringify(leftOut)}`);
    if (hasOtherKey)
      console.log(`The backup was made with another encryption key than the one in ${describeKey(place)}.`);
    console.log(`Restored ${counted(rows)}. Start Rollcall with the same settings and encryption key.`);
  } catch (error) {
    throw new Error(`Cannot restore ${file}: ${driverMessage(error)}. Nothing was changed.`);
  }
}
