import { drizzle } from 'drizzle-orm/postgres-js';
import postgres from 'postgres';
import { driverMessage } from './driver-message';
import type { Database } from './open';

const INT8 = 20;

export async function openUnmigratedPostgres(url: string): Promise<Database> {
  const client = postgres(url, {
    max: 1,
    prepare: false,
    connect_timeout: 8,
    onnotice: () => {},
    connection: { application_name: 'rollcall backup' },
    types: { int8: { to: INT8, from: [INT8], parse: Number, serialize: String } },
  });
  const close = (): Promise<void> => client.end({ timeout: 5 });
  try {
    await client`select`;
    return { db: drizzle({ client }), close };
  } catch (error) {
    await close();
    throw new Error(`Cannot use the database that DATABASE_URL names: ${driverMessage(error)}.`);
  }
}
