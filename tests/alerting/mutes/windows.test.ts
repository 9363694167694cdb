import { expect, test } from 'vitest';
import { repeatingMuteRequest } from '@/lib/alerting/mutes/requests';
import { windowsIn } from '@/lib/alerting/mutes/windows';
import { DAY, iso } from '@/lib/core/time';

const short = (time: number) => iso(time).slice(5, 16);

test.each([
  // The zone, the window, a day to look from, and the next window in UTC.
  ['Europe/Berlin', 'sat 22:00 02:00', '2026-01-08', '01-10T21:00 01-11T01:00'],
  ['Europe/Berlin', 'sat 22:00 02:00', '2026-01-11', '01-10T21:00 01-11T01:00'],
  ['Europe/Berlin', 'sat 22:00 06:00', '2026-03-27', '03-28T21:00 03-29T04:00'],
  ['Europe/Berlin', 'sat 22:00 06:00', '2026-10-23', '10-24T20:00 10-25T05:00'],
  ['Europe/Berlin', 'sun 02:30 04:00', '2026-03-27', '03-29T01:00 03-29T02:00'],
  ['Europe/Berlin', 'sun 01:00 02:30', '2026-03-27', '03-29T00:00 03-29T01:00'],
  ['Europe/Berlin', 'sun 02:15 02:45', '2026-03-27', '04-05T00:15 04-05T00:45'],
  ['Europe/Berlin', 'sun 02:15 02:45', '2026-10-23', '10-25T00:15 10-25T01:45'],
  ['Europe/Berlin', 'sun 01:00 02:00', '2026-10-23', '10-24T23:00 10-25T00:00'],
  ['Europe/Berlin', 'sun 00:00 24:00', '2026-10-23', '10-24T22:00 10-25T23:00'],
  ['America/Santiago', 'sun 00:00 03:00', '2026-09-04', '09-06T04:00 09-06T06:00'],
  ['Australia/Lord_Howe', 'sun 02:10 03:00', '2026-10-02', '10-03T15:30 10-03T16:00'],
  ['Pacific/Kiritimati', 'mon 0:30 1:00', '2026-01-08', '01-11T10:30 01-11T11:00'],
  ['Pacific/Pago_Pago', 'Sunday 23:00 22:00', '2026-01-13', '01-12T10:00 01-13T09:00'],
])('in %s, %s from %s is %s', (tz, window, date, expected) => {
  const [day, from, to] = window.split(' ');
  const weekly = repeatingMuteRequest.parse({ days: [day], from, to, tz });
  const [next] = windowsIn(weekly, { from: Date.parse(date), to: Date.parse(date) + 16 * DAY });
  expect(`${short(next.from)} ${short(next.to)}`).toBe(expected);
});

test.each([
  [{ days: [] }, 'days'],
  [{ days: ['sat, sun'] }, 'days'],
  [{ from: '10pm' }, 'from'],
  [{ tz: undefined }, 'tz'],
  [{ tz: 'Berlin' }, 'tz'],
  [{ days: ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'], from: '00:00', to: '24:00' }, 'to'],
])('refuses %j', (fields, field) => {
  const { error } = repeatingMuteRequest.safeParse({ days: ['sat'], from: '22:00', to: '02:00', tz: 'UTC', ...fields });
  expect(error.issues.map(({ path }) => path[0])).toEqual([field]);
});
