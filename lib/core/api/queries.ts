import { IANAZone } from 'luxon';
import { z } from 'zod';
import { parseTime } from '@/lib/core/text/parse-time';
import { Refusal } from '@/lib/core/text/refusal';
import { DAY, type Range } from '@/lib/core/time';
import { Problem } from './problem';
import { BUCKETS } from './replies';

/** Parameters that several routes share. */
export const environmentName = z
  .string()
  .regex(/^[a-z0-9][a-z0-9._-]{0,39}$/, 'Use 1 to 40 lower-case letters, digits, dots, dashes or underscores');

export const environment = z.object({ env: environmentName.default('production').describe('The environment.') });

/** The value of an identifier: 200 characters, each of which may take two code units. */
export const name = z.string().min(1).max(400);

/** The id of an incident, a mute or the like. */
export const serial = z.coerce
  .number()
  .int()
  .min(1)
  .max(2 ** 31 - 1);

const DEFAULT_LIMIT = 100;
const MAX_LIMIT = 1000;

export const paging = {
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .transform((limit) => Math.min(limit, MAX_LIMIT))
    .default(DEFAULT_LIMIT)
    .describe(`How many to return: by default ${DEFAULT_LIMIT}, and never more than ${MAX_LIMIT}.`),
  cursor: z.string().optional().describe('The `next_cursor` from the previous page.'),
};

export const time = z
  .string()
  .transform((text, context) => {
    try {
      // An offset's plus sign reaches us as a space when the caller does not escape it.
      const micros = parseTime(text.replace(/(:\d\d(?:\.\d+)?) (\d\d:?\d\d)$/, '$1+$2'), 'It');
      if (micros >= 0) return Math.floor(micros / 1000);
      context.addIssue('Must not be before 1970.');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      context.addIssue(error.message);
    }
    return z.NEVER;
  })
  .describe('ISO 8601 with a zone, or an epoch number as text.');

export const range = {
  from: time.optional().describe('The start of the range, included: ISO 8601 with a zone, or an epoch number.'),
  to: time.optional().describe('The end of the range, not included.'),
};

const zone = z.string().refine((name) => IANAZone.isValidZone(name), 'Use an IANA zone, such as Europe/Berlin');

export const exportZone = {
  tz: zone
    .optional()
    .describe('The IANA zone of the times in an export. A CSV file then says it in its name, and in a last column.'),
};

export const bucketing = {
  bucket: z.enum(BUCKETS).optional().describe('By default, one that suits the range.'),
  tz: zone.default('UTC').describe('The IANA zone whose calendar the buckets follow.'),
};

/** A comma-separated list of known words. */
export const listOf = <const Words extends readonly string[]>(words: Words): z.ZodType<Words[number][], string> =>
  z
    .string()
    .transform((text) => {
      const given = text.split(',');
      // Each unknown word would have the whole list of known ones in its error.
      const unknown = given.findIndex((word) => !words.includes(word));
      return unknown < 0 ? given : given.slice(0, unknown + 1);
    })
    .pipe(z.array(z.enum(words)))
    .meta({ type: 'array', items: { type: 'string', enum: words } }) as unknown as z.ZodType<Words[number][], string>;

/** By default the last 24 hours, this very millisecond included. */
export function resolveRange(query: Partial<Range>, now: number): Range {
  const to = query.to ?? now + 1;
  const from = query.from ?? to - DAY;
  checkOrder({ from, to });
  return { from, to };
}

export function checkOrder({ from, to }: Partial<Range> = {}): void {
  if (from === undefined || to === undefined || from <= to) return;
  throw new Problem(400, 'from: Must not be later than `to`, which defaults to now.');
}
