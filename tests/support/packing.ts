import { packSignals } from '@/lib/server/retention/pack-signals';
import type { Fleet } from './fleet';

/** Runs the packing job until it has nothing to do, or for so many steps. */
export async function packAll({ db, settings, now }: Pick<Fleet, 'db' | 'settings' | 'now'>, steps = 10_000) {
  for (let step = 0; step < steps && (await packSignals(db, settings, now())); step++);
}
