import { bigint, type PgBigInt53BuilderInitial } from 'drizzle-orm/pg-core';

/** A 64-bit integer read as a number: a count, a digest, or a time in epoch milliseconds. */
export const int8 = <Name extends string>(name: Name): PgBigInt53BuilderInitial<Name> =>
  bigint(name, { mode: 'number' });
