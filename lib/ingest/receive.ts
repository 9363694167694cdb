import { databaseAway, isProblem, type Reply, toResponse } from '@/lib/api/problem';
import { getRuntime, type Runtime } from '@/lib/runtime';
import { readBody } from './body';
import type { Door, Item, Remark } from './door';
import { prepare } from './prepare';
import type { Receipt } from './replies';

export interface Delivery {
  authorization: string | undefined;
  contentType: string | undefined;
  body: AsyncIterable<Uint8Array>;
}

export type IngestRuntime = Pick<Runtime, 'settings' | 'intake' | 'now'>;

/** Answers one request to a door, and only after its events are committed. Never throws, and never says 500. */
export async function receive(
  runtime: Runtime,
  door: Door,
  { authorization, contentType, body }: Delivery,
): Promise<Reply> {
  const time = runtime.now();
  const memory = runtime.intake.reserve();
  try {
    const caller = await runtime.access.identifyKey(authorization);
    const env = caller.env ?? 'production';
    runtime.access.permit(caller, 'ingest', env);
    const items = door.decode(await readBody(body, memory.hold), contentType);
    return door.accept(await ingest(runtime, items, { env, keyId: caller.id, time }), contentType);
  } catch (error) {
    if (!isProblem(error)) runtime.log.error({ err: error }, 'A request to ingest failed');
    return door.refuse(isProblem(error) ? error : databaseAway(), contentType);
  } finally {
    memory.release();
  }
}

export interface Origin {
  env: string;
  keyId: string;
  time: number;
}

/** The one ingest path, behind every door. */
export async function ingest(
  { settings, intake }: IngestRuntime,
  items: Iterable<Item | Remark>,
  origin: Origin,
): Promise<Receipt> {
  const { entries, rejected, remarks } = await prepare(items, {
    env: origin.env,
    time: origin.time,
    retention: settings,
  });
  const accepted = await intake.store(entries, origin.keyId);
  const ignored = remarks.filter(({ remark }) => remark === 'ignored').length;
  return { accepted, duplicates: entries.length - accepted, ignored, rejected };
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
