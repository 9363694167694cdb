import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { SECOND } from '@/lib/core/time';
import { findChromium } from '../../scripts/chromium.mjs';
import { agentRows, setUpAdmin } from '../../tests/browser/console';
import { createDatabase } from '../../tests/support/postgres';
import type { Rollcall } from '../../tests/support/server';
import { heartbeat } from '../fleet';
import { median, type Result } from '../load';
import { p95Of, underLoad, warmUp, withServer } from '../server';
import { row, whole } from '../table';
import { FLEET_READS } from './fleet';

const RATE = 1000;
const LOADS = 7;

const beside = ({ perSecond, p99 }: Result): string =>
  `beside ${whole(perSecond)} events a second, p99 ${whole(p99)} ms`;

/** From asking for the page until its rows show. They are drawn by its own script, so by then it takes input. */
async function benchLoads(server: Rollcall): Promise<void> {
  // A server has no graphics card, and emulating one would take a core.
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu'] });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    await setUpAdmin(page, server);
    await page.goto('about:blank');
    await warmUp(server);
    const devtools = await page.context().newCDPSession(page);
    for (const isCold of [false, true]) {
      const [waits, load] = await underLoad(server, { rate: RATE, make: heartbeat }, async () => {
        const waits: number[] = [];
        while (waits.length < LOADS) {
          if (isCold) await devtools.send('Network.clearBrowserCache');
          await sleep(SECOND);
          await page.goto(server.url, { waitUntil: 'commit' });
          const shown = await page.waitForFunction(() => document.querySelector('table tbody tr') && performance.now());
          waits.push(Number(await shown.jsonValue()));
          await agentRows(page).first().waitFor();
          await page.goto('about:blank');
        }
        return waits;
      });
      const work = `the Fleet page in Chromium, ${isCold ? 'empty' : 'warm'} cache`;
      row(work, `median ${whole(median(waits))} ms`, `worst of ${LOADS} ${whole(Math.max(...waits))} ms`, beside(load));
    }
  } finally {
    await browser.close();
  }
}

export async function benchPage(postgresUrl: string): Promise<void> {
  await withServer(await createDatabase(postgresUrl), async (server) => {
    await benchLoads(server);
    for (const path of FLEET_READS) {
      const [busy] = await underLoad(server, { rate: RATE, make: heartbeat }, () => p95Of(server, path));
      row(
        `GET ${path}`,
        `p95 ${whole(await p95Of(server, path))} ms`,
        `${whole(busy)} ms beside ${whole(RATE)} events a second`,
      );
    }
  });
}
