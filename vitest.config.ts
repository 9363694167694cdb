import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';
import { V8_FLAGS } from './tests/support/v8-flags.mjs';

const path = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const mentions = (file: string, pattern: RegExp): boolean => pattern.test(readFileSync(file, 'utf8'));

const files = readdirSync(path('tests'), { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.test\.tsx?$/.test(name))
  .map((name) => `tests/${name.replaceAll('\\', '/')}`);

/** A file that replaces a clock, a global or a module would meet what earlier files left running. */
const isolated = files.filter((file) =>
  mentions(path(file), /\bvi\s*\.(useFakeTimers|spyOn\((?!context\.)|stub|mock|doMock)/),
);

/** Files that start servers are the long ones. Begun last, one of them would keep the run going alone. */
class ServersFirst extends BaseSequencer {
  override async sort(specifications: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ project, moduleId }: TestSpecification): number =>
      project.config.isolate ? 2 : mentions(moduleId, /startRollcall|startForTest|startDemo|jobs: true/) ? 0 : 1;
    return (await super.sort(specifications)).sort((a, b) => rank(a) - rank(b));
  }
}

const resolve = { alias: { '@': path('.'), 'rollcall-client': path('client/src/index.ts') } };

const project = (name: string, test: { include: string[]; isolate: boolean }): TestProjectInlineConfiguration => ({
  resolve,
  test: {
    ...test,
    name,
    setupFiles: 'tests/support/each-file.ts',
    execArgv: V8_FLAGS,
    // Generous, since these only end a hang and a loaded machine must not trip them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});

export default defineConfig({
  resolve,
  test: {
    globalSetup: 'tests/support/vitest-setup.ts',
    // Many tests wait on a process or a socket, so more of them run than there are cores.
    maxWorkers: 4,
    sequence: { sequencer: ServersFirst },
    projects: [
      project('shared', {
        include: files.filter((file) => !isolated.includes(file)),
        isolate: false,
      }),
      project('alone', { include: isolated, isolate: true }),
    ],
  },
});
