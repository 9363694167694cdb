import { defineConfig } from '@playwright/test';
import { findChromium } from './scripts/chromium.mjs';

export default defineConfig({
  testDir: 'tests/browser',
  testMatch: '*.spec.ts',
  globalSetup: './tests/support/playwright-setup.ts',
  // Specs spend much of their time waiting for real deadlines to pass.
  workers: 2,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    // With no graphics card, drawing directly is cheaper than emulating one.
    launchOptions: { executablePath: findChromium(), args: ['--disable-gpu'] },
    contextOptions: { reducedMotion: 'reduce' },
    screenshot: 'only-on-failure',
  },
});
