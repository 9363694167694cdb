import pino, { type Logger } from 'pino';
import { causeOf } from '@/db/cause';

/** Only these fields: a driver's error also carries the statement's parameters, which may be a whole batch or a secret. */
function describeError(error: unknown): { message: string; code?: unknown; stack?: string[] } {
  if (!(error instanceof Error)) return { message: String(error) };
  const { code } = { ...(error.cause as object), ...error } as { code?: unknown };
  const frames = error.stack?.replace(error.message, '').match(/(?<=^ +at ).*/gm);
  return { message: causeOf(error), code, stack: frames ?? undefined };
}

/** JSON lines on stderr. Lines meant for people go to stdout. */
export function createLog(): Logger {
  return pino(
    {
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    },
    pino.destination({ dest: 2, sync: true }),
  );
}
