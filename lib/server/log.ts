import pino, { type Logger, type LoggerOptions } from 'pino';
import { causeOf } from '@/db/cause';
import { isFields } from '@/lib/events/text';

/** Only these fields: a driver's error also carries the statement's parameters, which may be a whole batch or a secret. */
function describeError(error: unknown): { message: string; code?: unknown; stack?: string[] } {
  if (!(error instanceof Error)) return { message: String(error) };
  const { code } = { ...(error.cause as object), ...error } as { code?: unknown };
  const frames = error.stack?.replace(error.message, '').match(/(?<=^ +at ).*/gm);
  return { message: causeOf(error), code, stack: frames ?? undefined };
}

const REPEAT_AFTER_MS = 10_000;

/** While the database is away every request fails alike, so a message is logged once in a while, with its count. */
function withoutRepeats(): NonNullable<LoggerOptions['hooks']>['logMethod'] {
  const recent = new Map<string, { at: number; repeats: number }>();
  return function logMethod(args, write) {
    const [fields, message] = args as unknown[];
    if (!isFields(fields) || !fields.err) return write.apply(this, args);
    const key = `${message} ${fields.job}`;
    const last = recent.get(key);
    if (last && performance.now() - last.at < REPEAT_AFTER_MS) return void last.repeats++;
    recent.set(key, { at: performance.now(), repeats: 0 });
    write.call(this, { ...fields, repeats: last?.repeats || undefined }, String(message));
  };
}

/** JSON lines on stderr. Lines meant for people go to stdout. */
export function createLog(): Logger {
  return pino(
    {
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      hooks: { logMethod: withoutRepeats() },
      serializers: { err: describeError },
    },
    pino.destination({ dest: 2, sync: true }),
  );
}
