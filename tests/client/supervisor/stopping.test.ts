import { expect, test } from 'vitest';
import { gate, setUp, until } from './harness';

const stops = (reports) => reports.filter(({ stopping }) => stopping);

/** Lets several intervals pass, as counted by another adapter. */
async function someIntervals() {
  const clock = await setUp();
  clock.start();
  await clock.moreBeats(3);
}

test('a stop, however often it is called, leaves once and is the last thing reported', async () => {
  const { workspace, connect, reports } = await setUp();
  const supervisor = await connect();
  await Promise.all([supervisor.stop(), supervisor.stop(), supervisor.abandon()]);
  await supervisor.stop();
  await someIntervals();
  expect(stops(reports)).toEqual([reports.at(-1)]);
  expect([workspace.calls('leave').length, workspace.online(), supervisor.state]).toEqual([1, [], 'stopped']);
});

test('a stop issued during an outage is counted, then obeyed from inside its handler', async () => {
  const { workspace, connect, outage, reports, controls } = await setUp();
  const done = gate();
  const supervisor = await connect({ onControl: () => supervisor.stop().then(done.open) });
  const end = await outage();
  workspace.postControl('stop');
  workspace.postControl('restart');
  end();
  await done.opened;
  expect(reports.slice(-2)).toMatchObject([{ controlsReplayed: 1 }, { stopping: true, generation: 2 }]);
  expect([controls, workspace.calls('leave').length]).toEqual([['stop'], 1]);
});

test('a stop aborts a running handler’s signal, and outlasts a leave that hangs', async () => {
  const { workspace, connect, errors } = await setUp();
  const signals = [];
  workspace.postMessage('endless');
  workspace.faults.leave = 'hang';
  const supervisor = await connect({
    timeoutMs: 500,
    onMessage: (_, signal) => new Promise(() => signals.push(signal)),
  });
  await until(() => signals.length);
  await supervisor.stop();
  expect(signals[0].aborted).toBe(true);
  expect(errors.at(-1)).toMatchObject({ step: 'leave', error: { name: 'TimeoutError' } });
});

test('a stop during backoff ends the wait, and has no connection to leave', async () => {
  const { workspace, start, reports, reconnects } = await setUp();
  workspace.faults.join = { status: 429, retryAfter: '200' };
  const supervisor = start();
  await until(() => reconnects().length);
  await supervisor.stop();
  await someIntervals();
  expect(reports.at(-1)).toMatchObject({ stopping: true, ok: false });
  expect(workspace.calls()).toHaveLength(1);
});

test('a join that succeeds after the stop starts nothing', async () => {
  const { workspace, start, calls, reports } = await setUp();
  const late = gate();
  workspace.faults.join = () => late.opened;
  const supervisor = start({ join: () => calls.join({}) });
  await until(() => workspace.calls().length);
  await supervisor.stop();
  late.open();
  await someIntervals();
  expect(reports).toMatchObject([{ stopping: true }]);
  expect(workspace.calls()).toMatchObject([{ route: 'join', status: 200 }]);
});

test('an automatic exit neither leaves nor reports stopping', async () => {
  const { workspace, connect, reports } = await setUp();
  const supervisor = await connect();
  await supervisor.abandon();
  const reported = reports.length;
  await someIntervals();
  expect([stops(reports), workspace.calls('leave'), reports.length]).toEqual([[], [], reported]);
});
