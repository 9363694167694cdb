import { ZSTDDecoder } from 'zstddec';
import { Problem } from '@/lib/core/api/problem';

interface Zstd {
  memory: WebAssembly.Memory;
  malloc(size: number): number;
  free(pointer: number): void;
  /** The size of the output, or minus an error's code. */
  ZSTD_decompress(output: number, room: number, input: number, size: number): number;
}

const NO_ROOM = 70;
const CAUSES: Record<number, string> = {
  10: 'it does not start as zstd does',
  22: 'its checksum is wrong',
  32: 'it needs a dictionary',
  72: 'it is cut short, or other data follows its end',
};

/** The package's own `decode` drops the error's code, which alone tells a damaged body from a large one. */
class Loader extends ZSTDDecoder {
  override _init(source: WebAssembly.WebAssemblyInstantiatedSource): WebAssembly.Exports {
    super._init(source);
    return source.instance.exports;
  }
}

export async function* unzstd(bytes: Buffer, limit: number): AsyncGenerator<Uint8Array> {
  const zstd = (await new Loader().init()) as unknown as Zstd;
  const input = zstd.malloc(bytes.length + limit);
  const output = input + bytes.length;
  // Any call may grow the memory, which replaces its buffer.
  const heap = (): Uint8Array => new Uint8Array(zstd.memory.buffer);
  heap().set(bytes, input);
  const size = zstd.ZSTD_decompress(output, limit, input, bytes.length);
  const plain = heap().slice(output, output + Math.max(size, 0));
  zstd.free(input);
  if (size === -NO_ROOM) throw new Problem(413, 'The zstd body is too large after decompression. Split it.');
  if (size < 0) throw new Error(CAUSES[-size] ?? 'its data is not valid');
  yield plain;
}
