import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  resolve: {
    alias: {
      '@': fileURLToPath(new URL('.', import.meta.url)),
      'rollcall-client': fileURLToPath(new URL('client/src/index.ts', import.meta.url)),
    },
  },
  test: {
    include: ['tests/**/*.test.{ts,tsx}'],
    globalSetup: 'tests/support/vitest-setup.ts',
    // Many tests wait on a process or a socket, so more of them run than there are cores.
    maxWorkers: 3,
    // Generous, since these only end a hang and a loaded machine must not trip them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
