import { randomBytes } from 'node:crypto';
import { createWriteStream, lstatSync, renameSync, rmSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { type Batch, type End, FORMAT, type Header, MARK } from './format';

export function refuseToOverwrite(file: string): void {
  if (lstatSync(file, { throwIfNoEntry: false }))
    throw new Error('the file already exists. Choose another name, or remove the file');
}

/** A new name beside `file`, for work that is not finished. */
export const draftOf = (file: string): string => `${file}.${randomBytes(4).toString('hex')}.partial`;

/** Writes the file whole or not at all, for its owner's eyes only, and returns the number of rows. */
export async function writeBackupFile(
  file: string,
  header: Header,
  batches: AsyncIterable<Batch>,
  signal?: AbortSignal,
): Promise<number> {
  const end: End = { total_rows: 0 };
  async function* lines(): AsyncGenerator<string> {
    yield `${MARK}${FORMAT}\n${JSON.stringify(header)}\n`;
    for await (const batch of batches) {
      end.total_rows += batch.rows.length;
      yield `${JSON.stringify(batch)}\n`;
    }
    yield `${JSON.stringify(end)}\n`;
  }

  const draft = draftOf(file);
  const output = createWriteStream(draft, { flags: 'wx', mode: 0o600, flush: true });
  const closed = new Promise<void>((resolve) => output.on('close', resolve));
  try {
    await pipeline(lines, createGzip({ level: 3, chunkSize: 256 * 1024 }), output, { signal });
    refuseToOverwrite(file);
    renameSync(draft, file);
    return end.total_rows;
  } finally {
    await closed;
    rmSync(draft, { force: true });
  }
}
