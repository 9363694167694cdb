import { once } from 'node:events';
import { FileCounts } from './file-counts';
import { findSource, type Source } from './files';
import { importFile } from './import-file';
import { type Output, Progress } from './progress';
import { printable, summary } from './report';
import { type Clock, Halt, type Target, Uploader } from './upload';

const EXIT = { done: 0, unfinished: 1, rejections: 2 } as const;

export interface Job {
  files: string[];
  /** Where relative paths begin. */
  folder: string;
  target: Target;
  clock: Clock;
  stdout: Output;
  stderr: Output;
  interrupt: AbortSignal;
}

/** Resolves to the exit code. */
export async function runImport({ files, folder, target, clock, stdout, stderr, interrupt }: Job): Promise<number> {
  const progress = new Progress(stderr);
  const uploader = new Uploader(target, clock, (message) => progress.say(message));
  const perFile: FileCounts[] = [];

  async function importAll(): Promise<undefined> {
    const sources: Source[] = [];
    for (const file of files) sources.push(await findSource(file, folder));
    progress.say(`Importing into ${target.url}`);
    // An empty batch tries the address and the key, and learns the server's time.
    if ((await uploader.send([])) === 'too large') throw new Halt(`${target.url} rejects even an empty request.`);
    for (const source of sources) {
      const counts = new FileCounts(source.name);
      perFile.push(counts);
      progress.follow(counts, source.size);
      await importFile(source, uploader, counts);
    }
  }

  const halted = await Promise.race([
    importAll().catch((error: Error) => error.message),
    once(interrupt, 'abort').then(() => 'Interrupted.'),
  ]);
  progress.stop();
  if (perFile.length > 0) stdout.write(`${summary(perFile).map(printable).join('\n')}\n`);
  const failures = perFile.flatMap(({ name, failure }) => (failure ? [`${name}: ${failure}`] : []));
  if (halted !== undefined) failures.push(halted, howFar(perFile.at(-1), files.length - perFile.length));
  for (const failure of failures) progress.say(failure);
  if (failures.length > 0) return EXIT.unfinished;
  return perFile.some(({ rejected }) => rejected > 0) ? EXIT.rejections : EXIT.done;
}

function howFar(counts: FileCounts | undefined, filesLeft: number): string {
  if (!counts) return 'Nothing was imported.';
  const left = filesLeft > 0 ? `, with ${filesLeft} more ${filesLeft === 1 ? 'file' : 'files'} to go` : '';
  const line = counts.unconfirmed ?? Math.max(1, counts.line);
  return `Stopped at line ${line} of ${counts.name}${left}. Run the same command again: nothing is stored twice.`;
}
