import { databaseAway, isProblem, type Reply, toResponse } from '@/lib/api/problem';
import { getRuntime, type Runtime } from '@/lib/runtime';
import type { Origin } from '@/lib/senders/ledger';
import { readBody } from './body';
import type { Door, Item, Remark } from './door';
import { DOORS } from './doors';
import { prepare } from './prepare';
import type { Receipt } from './replies';

export interface Delivery {
  authorization: string | undefined;
  contentType: string | undefined;
  body: AsyncIterable<Uint8Array>;
}

export type IngestRuntime = Pick<Runtime, 'settings' | 'intake' | 'now'>;

const PATHS = new Map(Object.entries(DOORS).map(([path, door]) => [door, path]));

export const pathOf = (door: Door): string => PATHS.get(door) ?? '';

/** Answers one request to a door, and only after its events are committed. Never throws, and never says 500. */
export async function receive(runtime: Runtime, door: Door, delivery: Delivery): Promise<Reply> {
  const reply = await answer(runtime, door, delivery);
  const { replies } = runtime.intake.meter;
  replies.set(reply.status, (replies.get(reply.status) ?? 0) + 1);
  return reply;
}

async function answer(runtime: Runtime, door: Door, { authorization, contentType, body }: Delivery): Promise<Reply> {
  const time = runtime.now();
  const memory = runtime.intake.reserve();
  let origin: Origin | undefined;
  try {
    const caller = await runtime.access.identifyKey(authorization);
    const env = caller.env ?? 'production';
    runtime.access.permit(caller, 'ingest', env);
    origin = { env, keyId: caller.id, door: pathOf(door), time };
    const items = door.decode(await readBody(body, memory.hold), contentType);
    return door.accept(await ingest(runtime, items, origin), contentType);
  } catch (error) {
    if (!isProblem(error)) runtime.log.error({ err: error }, 'A request to ingest failed');
    // A 429 or a 503 is no fault of the sender, which sends the same again.
    else if (origin && error.status < 429) runtime.intake.ledger.noteRefusal(origin, error);
    return door.refuse(isProblem(error) ? error : databaseAway(), contentType);
  } finally {
    memory.release();
  }
}

/** The one ingest path, behind every door. */
export async function ingest(
  { settings, intake }: IngestRuntime,
  items: Iterable<Item | Remark>,
  origin: Origin,
): Promise<Receipt> {
  const prepared = await prepare(items, {
    env: origin.env,
    time: origin.time,
    retention: settings,
  });
  const { entries, rejected, remarks } = prepared;
  const stored = await intake.store(entries, origin.keyId);
  intake.ledger.note(origin, prepared, stored);
  intake.meter.accepted += stored.size;
  intake.meter.duplicates += entries.length - stored.size;
  intake.meter.rejected += rejected.length;
  const ignored = remarks.filter(({ remark }) => remark === 'ignored').length;
  return { accepted: stored.size, duplicates: entries.length - stored.size, ignored, rejected };
}

/** A door as a Next.js route. */
export const doorRoute =
  (door: Door) =>
  async (request: Request): Promise<Response> => {
    const authorization = request.headers.get('authorization') ?? undefined;
    const contentType = request.headers.get('content-type') ?? undefined;
    const body = request.body ?? new Blob().stream();
    return toResponse(await receive(getRuntime(), door, { authorization, contentType, body }));
  };
