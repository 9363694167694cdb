import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { csvResponse } from '@/lib/core/api/csv';

const asOf = Date.parse('2026-03-29T23:30:00Z');
const download = { name: 'agents', columns: ['id', 'since'], times: ['since'], zone: undefined, asOf };
const records = ['2026-03-29T00:59:59.999Z', '2026-03-29T01:00:00.000Z', null].map((since, id) => ({ id, since }));

test('a CSV file is in the zone asked for, across a change of the clocks, and says which', async () => {
  const [berlin, plain] = ['Europe/Berlin', undefined].map((zone) => csvResponse({ ...download, zone }, [records]));
  expect(berlin.headers.get('content-disposition')).toContain('"agents-2026-03-30-0130-Europe_Berlin.csv"');
  expect(parse(await berlin.text())).toEqual([
    ['id', 'since', 'tz'],
    ['0', '2026-03-29T01:59:59.999+01:00', 'Europe/Berlin'],
    ['1', '2026-03-29T03:00:00.000+02:00', 'Europe/Berlin'],
    ['2', '', 'Europe/Berlin'],
  ]);
  expect(plain.headers.get('content-disposition')).toContain('"agents.csv"');
  expect(await plain.text()).toBe('id,since\r\n0,2026-03-29T00:59:59.999Z\r\n1,2026-03-29T01:00:00.000Z\r\n2,\r\n');
});

test('a CSV file is read only as fast as it is taken, and one that fails midway does not look whole', async () => {
  let read = 0;
  async function* pages() {
    for (; read < 10; read++) yield records;
    throw new Error('The database has gone.');
  }
  const reader = csvResponse(download, pages()).body.getReader();
  const chunks = [(await reader.read()).value];
  await new Promise(setImmediate);
  expect(read).toBeLessThan(2);
  const readOn = async () => {
    for (let next = await reader.read(); !next.done; next = await reader.read()) chunks.push(next.value);
  };
  await expect(readOn()).rejects.toThrow('has gone');
  expect(() => parse(Buffer.concat(chunks), { bom: true })).toThrow('Quote Not Closed');
});
