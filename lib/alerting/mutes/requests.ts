import { z } from 'zod';
import { groupName } from '@/lib/agents/group-rules/definition';
import { bucketing, name, serial, time } from '@/lib/core/api/queries';
import { label } from './replies';
import { DAYS } from './windows';

const optional = name.nullable().default(null);
const scope = {
  workspace_id: optional,
  agent_id: optional,
  label: label.nullable().default(null),
  release: optional,
  group: optional,
  owner: optional,
};
const note = z.string().trim().max(500).default('');

export const muteRequest = z.object({
  ...scope,
  incident_id: z.int32().min(1).nullable().default(null),
  starts_at: time.optional(),
  ends_at: time,
  note,
});

export const previewQuery = z.object({
  ...z.object(scope).omit({ label: true }).shape,
  label_name: label.shape.name.optional(),
  label_value: label.shape.value.default(''),
  incident_id: serial.optional(),
});

const DAY_NAMES = ['monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday', 'sunday'];

export const day = z
  .string()
  .trim()
  .toLowerCase()
  .transform((text) => DAYS[DAY_NAMES.findIndex((whole) => text.length >= 3 && whole.startsWith(text))])
  .pipe(z.enum(DAYS, `Use one of ${DAYS.join(', ')}, with one day to each item.`));

const CLOCK = 'Use a time on the 24-hour clock, such as "22:00".';
const timeOfDay = z
  .string(CLOCK)
  .trim()
  .regex(/^(?:(?:[01]?\d|2[0-3]):[0-5]\d|24:00)$/, CLOCK)
  .overwrite((text) => text.padStart(5, '0'));

export const startTime = timeOfDay.refine((text) => text !== '24:00', 'Use "00:00" on the next day.');

export const repeatingMuteName = groupName;

export const repeatingMuteRequest = z
  .object({
    ...scope,
    days: z
      .array(day)
      .min(1, 'Give at least one day.')
      .overwrite((given) => DAYS.filter((one) => given.includes(one)))
      .describe(`The days on which a window starts: ${DAYS.join(', ')}.`),
    from: startTime,
    to: timeOfDay
      .overwrite((text) => text.replace('24:', '00:'))
      .describe('On the next day, unless it is after `from`.'),
    tz: bucketing.tz.unwrap().describe('The IANA zone whose clock the window follows.'),
    note,
  })
  .refine(({ days, from, to }) => days.length < DAYS.length || from !== to, {
    path: ['to'],
    message: 'This would mute all day, every day. If an agent is no longer needed, retire it instead.',
  });
export type RepeatingDefinition = z.infer<typeof repeatingMuteRequest>;
