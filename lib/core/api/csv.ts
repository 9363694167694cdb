import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'csv-stringify/sync';
import { csvName, isoIn } from '@/lib/core/text/csv-times';

type Records = readonly Record<string, unknown>[];

interface Download {
  name: string;
  columns: readonly string[];
  /** The columns that hold a time, as ISO 8601. */
  times: readonly string[];
  /** The reader's zone. Without it, times stay in UTC, and the name has no time. */
  zone: string | undefined;
  /** When the figures were true. */
  asOf: number;
}

const FORMAT = { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\r\n]/ } as const;
/** Excel needs it to read UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';
/** A proxy may hide that the connection broke. A person sees this line, and a parser fails on its open quote. */
const INCOMPLETE = '"This file is incomplete: the export failed. Download it again.\r\n';
const LAST_LINE_MS = 100;

async function* linesOf(
  { columns: own, times, zone }: Download,
  pages: Iterable<Records> | AsyncIterable<Records>,
): AsyncGenerator<string> {
  const columns = zone ? [...own, 'tz'] : own;
  const format = isoIn(zone ?? 'UTC');
  const inZone = (record: Records[number]): Records[number] => ({
    ...record,
    ...Object.fromEntries(times.map((name) => [name, record[name] && format(Date.parse(String(record[name])))])),
    tz: zone,
  });
  yield BYTE_ORDER_MARK + stringify([columns], FORMAT);
  try {
    for await (const page of pages) yield stringify(zone ? page.map(inZone) : [...page], { ...FORMAT, columns });
  } catch (error) {
    yield INCOMPLETE;
    await sleep(LAST_LINE_MS);
    throw error;
  }
}

/** A download whose cells a spreadsheet reads as text, never as formulas. Each page is asked for as the reader takes the last. */
export function csvResponse(download: Download, pages: Iterable<Records> | AsyncIterable<Records>): Response {
  const { name, zone, asOf } = download;
  const lines = linesOf(download, pages);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await lines.next();
      if (done) controller.close();
      else controller.enqueue(Buffer.from(value));
    },
  });
  const headers = {
    'content-type': 'text/csv; charset=utf-8',
    'content-disposition': `attachment; filename="${zone ? csvName(name, asOf, zone) : `${name}.csv`}"`,
    'cache-control': 'no-store',
  };
  return new Response(body, { headers });
}
