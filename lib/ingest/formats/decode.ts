import type { Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip, type Zlib } from 'node:zlib';
import { DecodeStream, getEncoding } from 'encoding-sniffer';
import isGzip from 'is-gzip';
import { Problem } from '@/lib/core/api/problem';
import { quote } from '@/lib/core/text/refusal';
import { unzstd } from './zstd';

/** UTF-8, unless a byte order mark says otherwise. Nothing is guessed. */
const ENCODING = { transportLayerEncodingLabel: 'utf-8', maxBytes: 3 };

/** Kept, since making one costs more than decoding a heartbeat. */
const decoders: Record<string, TextDecoder> = {};

export function decodeText(bytes: Buffer): string {
  const encoding = getEncoding(bytes, ENCODING);
  decoders[encoding] ??= new TextDecoder(encoding);
  return decoders[encoding].decode(bytes);
}

export const createTextDecoder = (): Transform => new DecodeStream(ENCODING);

/** zlib stops at the end of its data, or at zeros after a gzip member, and says nothing of what it left unread. */
export const DATA_AFTER_END = 'other data follows its end';

/** Null for a plain body. What comes out may pass `limit`, but by little until the next piece is asked for. */
type Decompress = (bytes: Buffer, limit: number) => AsyncGenerator<Uint8Array> | null;

async function* readThrough(stream: Transform & Zlib, bytes: Buffer): AsyncGenerator<Uint8Array> {
  yield* stream.end(bytes);
  if (bytes.subarray(stream.bytesWritten).some(Boolean)) throw new Error(DATA_AFTER_END);
}

const unzip: Decompress = (bytes) => readThrough(createUnzip({ chunkSize: 64 * 1024 }), bytes);
const unbrotli: Decompress = (bytes) => readThrough(createBrotliDecompress({ chunkSize: 64 * 1024 }), bytes);
const unzipIfGzip: Decompress = (bytes, limit) => (isGzip(bytes) ? unzip(bytes, limit) : null);

const DECOMPRESSORS = new Map<string, Decompress>([
  // Not every sender names its gzip, and a proxy may leave the name on a body that it has unzipped.
  ['', unzipIfGzip],
  ['identity', unzipIfGzip],
  ['gzip', unzipIfGzip],
  ['x-gzip', unzipIfGzip],
  ['deflate', unzip],
  ['br', unbrotli],
  ['zstd', unzstd],
]);

export function decompressorFor(contentEncoding: string): Decompress {
  const decompress = DECOMPRESSORS.get(contentEncoding.toLowerCase());
  if (decompress) return decompress;
  throw new Problem(415, `Content-Encoding ${quote(contentEncoding)} is not supported. Use gzip, deflate, br or zstd.`);
}
