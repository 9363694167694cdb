import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '@/lib/core/settings';
import { HOUR, MINUTE, SECOND } from '@/lib/core/time';
import { readTarget } from '@/lib/ingest/import/command';
import { runGate } from './run-gate';

const UNITS = { h: HOUR, m: MINUTE, s: SECOND };
const PART = /(\d+(?:\.\d+)?) *(h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?) */g;

/** A bare number could be seconds or minutes, so only 0 may have no unit. */
export function parseWait(text: string): number {
  let ms = 0;
  const rest = text
    .trim()
    .toLowerCase()
    .replace(PART, (_, amount: string, unit: string) => {
      ms += Number(amount) * UNITS[unit[0] as keyof typeof UNITS];
      return '';
    });
  if (rest !== '' && text !== '0') throw new Error('--wait must be a time with its unit, such as 90s, 30m or 1h30m.');
  return ms;
}

/** `rollcall gate`. Ends the process, with a code that gives the verdict. */
export async function gateCommand(settings: Settings, options: Record<string, string | undefined>): Promise<never> {
  const { url, wait = '0', ...question } = options;
  if (!question.service || !question.release) {
    throw new Error('Specify what to judge: rollcall gate --service NAME --release NAME');
  }
  // As from a variable that is not set. The verdict would be production's.
  if (question.env === '') throw new Error('--env needs a value after it.');
  const { env, stdout, stderr } = process;
  const waitMs = parseWait(wait);
  // This installation's admin key is never sent to another address.
  const target = readTarget(url, settings, env, { key: url ? undefined : settings.adminKey, kind: 'a read key' });
  // A reader that leaves, as `head` does, must not turn the verdict into a crash, whose code is that of "worse".
  for (const stream of [stdout, stderr]) stream.on('error', () => {});
  const code = await runGate({ target, question, waitMs, clock: { now: Date.now, sleep }, output: console });
  for (const stream of [stdout, stderr]) await new Promise((flushed) => stream.write('', flushed));
  process.exit(code);
}
