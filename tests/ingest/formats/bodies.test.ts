import { Readable } from 'node:stream';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { parseTime } from '@/lib/core/text/parse-time';
import { readBody } from '@/lib/ingest/formats/body';
import { eventsFormat } from '@/lib/ingest/formats/events';
import { prepare } from '@/lib/ingest/prepare/prepare';
import { at, beat, T0 } from '@/tests/support/fleet';

const events = [beat(-2, { host: 'zoë' }), beat(-1)];
const lines = events.map((event) => JSON.stringify(event));
const pretty = (value: unknown) => JSON.stringify(value, null, 2);

async function read(body: string | Buffer, encoding?: string) {
  const bytes = await readBody(Readable.from([Buffer.from(body)]), () => {}, encoding);
  const arrival = { env: 'production', time: T0, retention: { heartbeatDays: 7, eventDays: 90 } };
  return prepare(eventsFormat.decode(bytes, undefined), arrival);
}

test.each<[string, string | Buffer]>([
  ['an envelope', JSON.stringify({ sent_at: at(0), events })],
  ['NDJSON', lines.join('\n')],
  ['a BOM, CRLF and blank lines', `\ufeff\r\n${lines.join('\r\n \r\n')}\r\n`],
  ['lone CRs', lines.join('\r')],
  ['two files joined, each with its BOM', lines.map((line) => `\ufeff${line}\n`).join('')],
  ['UTF-16LE', Buffer.from(`\ufeff${pretty(events)}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${lines.join('\n')}`, 'utf16le').swap16()],
  ['gzip', gzipSync(lines.join('\n'))],
  ['two gzips joined', Buffer.concat(lines.map((line) => gzipSync(`${line}\n`)))],
  ['what jq prints', events.map(pretty).join('\n')],
  ['an array with a comma too many', `[\n  ${lines.join(',\n  ')},\n]`],
  ['objects with nothing between them', lines.join('')],
  ['an array a line', lines.map((line) => `[${line}]`).join('\n')],
])('%s reads as the clean array does', async (_, body) => {
  const clean = await read(JSON.stringify(events));
  expect(clean.entries).toHaveLength(2);
  const found = await read(body);
  expect({ ...found, entries: found.entries.map(({ line: _, ...entry }) => entry) }).toEqual(clean);
});

test('a torn line is named, and costs no other', async () => {
  const { entries, rejected } = await read(`${lines[0]}\n\n{"event":"heart\n{\n${lines[1]}`);
  expect(entries).toHaveLength(2);
  expect(rejected).toMatchObject([
    { index: 1, line: 3, code: 'invalid_json' },
    { index: 2, line: 4 },
  ]);
});

test('damage on one line costs no whole event beside it', async () => {
  for (const body of [`${lines[0]}{"event":"heart${lines[1]}`, `[${lines[0]},{"ok":True},${lines[1]}]`]) {
    expect(await read(body)).toMatchObject({ entries: [{}, {}], rejected: [{ index: 1, code: 'invalid_json' }] });
  }
});

test('no event is taken out of a damaged envelope, whose sent_at may be lost', async () => {
  for (const end of [',{"ev', `,{"ok":True}],"sent_at":"${at(0)}"}`]) {
    const found = await read(`{"events":[${lines[0]}${end}\n${lines[1]}`);
    expect(found).toMatchObject({ entries: [{ line: 2 }], rejected: [{ line: 1 }] });
  }
});

test('Python’s NaN and Infinity cost their fields, and are only text in a string', async () => {
  const odd = lines[1].replace('}', ',"latency_ms":NaN,"queue_depth":-Infinity,"load":Infinity,"reason":"a \\" NaN"}');
  for (const body of [`{"events":[${lines[0]},${odd}]}`, `${lines[0]}\n${odd}\n`]) {
    const { entries } = await read(body);
    expect(entries[1].event).toMatchObject({
      unread: { latency_ms: 'NaN', queue_depth: '-Infinity' },
      load: 'Infinity',
      reason: 'a " NaN',
    });
  }
});

/** Node 20 cannot write zstd. This is a frame of these bytes as they are, then of so many blocks of 128 KiB of spaces. */
function zstd(text: string, blocks = 0) {
  const header = (size: number, kind: number, isLast: boolean) =>
    Buffer.from(Uint32Array.of(size * 8 + kind * 2 + Number(isLast)).buffer, 0, 3);
  const spaces = Buffer.concat([header(128 << 10, 1, false), Buffer.from(' ')]);
  const bytes = Buffer.from(text);
  return Buffer.concat([
    Buffer.from('28b52ffd0038', 'hex'),
    ...Array(blocks).fill(spaces),
    header(bytes.length, 0, true),
    bytes,
  ]);
}

test.each<[string, (text: string) => Buffer]>([
  ['gzip', gzipSync],
  ['GZIP', (text) => Buffer.from(text)],
  ['deflate', (text) => deflateSync(text, { level: 3 })],
  ['br', (text) => brotliCompressSync(text, { params: { 1: 1 } })],
  ['zstd', (text) => zstd(text.trim(), text.length >> 17)],
])('Content-Encoding %s is decoded, up to the limit', async (encoding, pack) => {
  expect((await read(pack(lines.join('\n')), encoding)).entries).toHaveLength(2);
  await expect(read(pack(lines[0].padEnd(21 << 20)), encoding)).rejects.toMatchObject({ status: 413 });
  await expect(read(pack(lines[0]).subarray(0, -9), encoding)).rejects.toMatchObject({
    message: expect.stringMatching(/damaged|neither JSON/),
  });
});

test.each<[string, (text: string) => Buffer]>([
  ['gzip', gzipSync],
  ['deflate', deflateSync],
  ['br', brotliCompressSync],
])('events that follow the end of %s are never dropped in silence', async (encoding, pack) => {
  const padded = Buffer.concat([pack(lines[0]), Buffer.alloc(4)]);
  expect((await read(padded, encoding)).entries).toHaveLength(1);
  await expect(read(Buffer.concat([padded, pack(lines[1])]), encoding)).rejects.toThrow('other data follows');
});

test.each([
  ['does not start as zstd', Buffer.from(lines[0])],
  ['cut short', zstd(lines[0]).subarray(0, -9)],
  ['other data follows', Buffer.concat([zstd(lines[0]), Buffer.from(lines[1])])],
  // A frame that promises a checksum, and a block of a kind that does not exist.
  ['checksum is wrong', Buffer.concat([zstd(lines[0]).fill(4, 4, 5), Buffer.alloc(4)])],
  ['not valid', zstd(lines[0]).fill(7, 6, 7)],
])('damaged zstd gets a 400 with the cause: %s', async (cause, body) => {
  await expect(read(body, 'zstd')).rejects.toMatchObject({ status: 400, message: expect.stringContaining(cause) });
});

test('a wrong label of gzip costs nothing, even beside bytes that are not UTF-8', async () => {
  expect((await read(Buffer.from(lines.join('\n'), 'latin1'), 'gzip')).entries).toHaveLength(2);
});

test('raw deflate is told what it lacks', async () => {
  await expect(read(deflateRawSync(lines[0]), 'deflate')).rejects.toThrow('zlib header');
});

test('any other Content-Encoding is named', async () => {
  await expect(read(lines[0], 'snappy')).rejects.toMatchObject({
    status: 415,
    message: expect.stringContaining('snappy'),
  });
});

test('an event in another encoding is stored with a warning, and nothing is guessed', async () => {
  const { entries, warnings } = await read(Buffer.from(lines.join('\n'), 'latin1'));
  expect(entries.map(({ event }) => event.unread)).toEqual([{ host: 'zo\ufffd' }, undefined]);
  expect(warnings).toMatchObject([
    {
      index: 0,
      field: 'host',
      from: { workspace_id: events[0].workspace_id, agent_id: events[0].agent_id },
      message: expect.stringContaining('UTF-8'),
    },
  ]);
});

test('an escaped U+FFFD in an id is not blamed for the bytes of another line', async () => {
  const escaped = String.raw`{"event":"heartbeat","workspace_id":"w","agent_id":"a\ufffd"}`;
  const { entries } = await read(Buffer.from(`${escaped}\nrefusé`, 'latin1'));
  expect(entries).toMatchObject([{ event: { agent_id: 'a\ufffd' } }]);
});

test('a time as Java’s ZonedDateTime writes it is read by its offset', () => {
  const time = '2026-03-01T11:00:00.123456789+01:00[Europe/Paris]';
  expect(parseTime(time, 'time')).toBe(parseTime('2026-03-01T10:00:00.123456Z', 'time'));
  expect(() => parseTime('2026-03-01T11:00:00[Europe/Paris]', 'time')).toThrow('no zone');
});

test('ids too long for a double stay apart', async () => {
  const line = (id: string) =>
    `{"event":"heartbeat","workspace_id":"w","agent_id":"a","id":${id},"note":"n: 12345678901234567890"}`;
  const { entries } = await read(`[${line('1234567890123456789')},${line('1234567890123456788')}]`);
  expect(entries.map(({ event }) => [event.id, event.note])).toEqual([
    ['1234567890123456789', 'n: 12345678901234567890'],
    ['1234567890123456788', 'n: 12345678901234567890'],
  ]);
});

test.each<[string | Buffer, number, RegExp]>([
  ['', 400, /empty/],
  ['<html>', 400, /neither JSON/],
  ["{'event': 'heartbeat'}", 400, /position 1/],
  [Buffer.from(lines[1], 'utf16le'), 400, /UTF-16/],
  [gzipSync(lines[0]).subarray(0, 30), 400, /gzip/],
  [gzipSync(Buffer.alloc(21 << 20, ' ')), 413, /20 MiB/],
  [gzipSync(gzipSync(lines[0])), 400, /gzip/],
  [`${'{"a":\n'.repeat(99)}"${'x'.repeat(1 << 20)}`, 413, /damaged JSON/],
  [Buffer.alloc(21 << 20, ' '), 413, /20 MiB/],
  [`[${'0,'.repeat(50_000)}0]`, 413, /50,000/],
])('bad body %# is refused with its cause', async (body, status, message) => {
  await expect(read(body)).rejects.toMatchObject({ status, message: expect.stringMatching(message) });
});

test('nesting too deep for any stack costs only its event', async () => {
  const deep = `{"event":"heartbeat","x":${'['.repeat(200_000)}${']'.repeat(200_000)}}`;
  expect(await read(`${deep}\n${lines[1]}`)).toMatchObject({ entries: [{}], rejected: [{ code: 'too_large' }] });
});

test('times: a wrong clock is shifted, the future is now, and untimed events keep their order', async () => {
  const timesOf = async (body: unknown) => (await read(JSON.stringify(body))).entries.map(({ time }) => time - T0);
  expect(await timesOf({ sent_at: at(-600), events: [beat(-610)] })).toEqual([-10_000]);
  expect(await timesOf({ sent_at: '0001-01-01T00:00:00Z', events: [beat(-3600)] })).toEqual([-3_600_000]);
  expect(await timesOf({ sent_at: at(-5), events: [beat(-10)] })).toEqual([-10_000]);
  expect(await timesOf([beat(0, { time: null }), beat(-7), beat(60), beat(0, { time: '' })])).toEqual([
    -2, -7000, -1, 0,
  ]);
});

test('each event is too old by its own retention', async () => {
  const old = { time: at(-8 * 86_400), workspace_id: 'w', agent_id: 'a', outcome: 'success', operation: 'x' };
  const { rejected } = await read(
    JSON.stringify(['heartbeat', 'reconnect', 'workspace_operation'].map((event) => ({ ...old, event }))),
  );
  expect(rejected).toMatchObject([
    { index: 0, code: 'too_old' },
    { index: 1, code: 'too_old' },
  ]);
});
