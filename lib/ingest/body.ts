import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { Problem } from '@/lib/api/problem';

export const MAX_BODY_BYTES = 20 * 1024 * 1024;
export const MAX_EVENTS = 50_000;

const tooLarge = (): Problem => new Problem(413, 'A request may hold at most 20 MiB after decompression. Split it.');
export const tooMany = (): Problem => new Problem(413, 'A request may hold at most 50,000 events. Split it.');

/** The request's bytes, unzipped if their first two say so. `hold` is told of each piece of memory taken. */
export async function readBody(body: AsyncIterable<Uint8Array>, hold: (bytes: number) => void): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  // Not `for await`: leaving that early destroys the socket before the refusal is sent.
  const iterator = body[Symbol.asyncIterator]();
  for (;;) {
    const piece = await iterator.next().catch(() => {
      throw new Problem(408, 'The request ended before its body did. Send it again.');
    });
    if (piece.done) break;
    size += piece.value.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    hold(piece.value.length);
    pieces.push(piece.value);
  }
  const bytes = Buffer.concat(pieces);
  if (bytes[0] !== 0x1f || bytes[1] !== 0x8b) return bytes;
  const unzipped = await unzip(bytes);
  hold(unzipped.length);
  return unzipped;
}

async function unzip(bytes: Buffer): Promise<Buffer> {
  try {
    return await promisify(gunzip)(bytes, { maxOutputLength: MAX_BODY_BYTES });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge() : new Problem(400, `The body is damaged gzip: ${message}.`);
  }
}
