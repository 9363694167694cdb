// Runs before each of the test files that share a process, and with it the packages that are already loaded.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { vi } from 'vitest';

// The project's own modules load afresh, so that none carries state from one file to the next.
vi.resetModules();

// While one copy of a module lives, V8 shares its machine code with every thread that loads the same bytes.
const pglite = dirname(createRequire(import.meta.url).resolve('@electric-sql/pglite'));
globalThis.compiledPglite ??= await WebAssembly.compile(readFileSync(join(pglite, 'pglite.wasm')));
