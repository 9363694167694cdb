import { jsonReply, problemReply } from '@/lib/api/problem';
import { eventNameOf } from '@/lib/events/normalise';
import { quote, Refusal } from '@/lib/events/refusal';
import { isFields } from '@/lib/events/text';
import { decodeText, readDocuments } from '@/lib/ingest/documents';
import { type Door, type Item, PAUSE, type Remark } from '@/lib/ingest/door';

/** What to say of a value that is not an invocation. */
export function stray(value: unknown): Item | Remark {
  if (value instanceof Refusal) return { sent: value };
  if (!isFields(value)) {
    return { sent: new Refusal('invalid_json', `An invocation must be a JSON object, not ${quote(value)}.`) };
  }
  if (!eventNameOf(value)) return { remark: 'ignored' };
  return { sent: new Refusal('invalid_json', 'This is an event, not an invocation. Send it to /api/v1/events.') };
}

/** Takes invocations as an array or one a line. Never 422, on which Cloudflare would send the batch again and again. */
export const cloudflareDoor = (read: (invocation: unknown) => Iterable<Item | Remark>): Door => ({
  *decode(bytes): Generator<Item | Remark> {
    const { text, damaged } = decodeText(bytes);
    for (const { value, line } of readDocuments(text)) {
      yield PAUSE;
      for (const invocation of Array.isArray(value) ? value : [value]) {
        for (const item of read(invocation)) yield 'remark' in item ? item : { ...item, line, damaged };
        yield PAUSE;
      }
    }
  },
  accept: (receipt) => jsonReply(200, receipt),
  refuse: problemReply,
});
