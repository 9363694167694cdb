import type { Connection, Context } from './context.js';
import { createInbox } from './inbox.js';
import { callWithin, pause } from './timing.js';
import type { EventFeed, SupervisedEvent } from './types.js';

/** Polls for as long as one connection lasts. */
type Follow<Session> = (connection: Connection<Session>) => Promise<void>;

export interface ControlCounts {
  controlsReplayed: number;
  controlsDropped: number;
}

/** Makes the loop that each connection runs for one feed. `counts` marks it as the feed of controls. */
export function createFeed<Session, Event extends SupervisedEvent>(
  context: Context<Session>,
  feed: EventFeed<Session, Event>,
  counts?: ControlCounts,
): Follow<Session> {
  const inbox = createInbox<Event>(feed.cursor);
  let skipsHistory = !!counts && feed.cursor === undefined;
  let polls = 0;
  let connections = 0;

  return async (connection) => {
    const { signal } = connection.scope;
    let replaying = connections++ > 0;
    const handle = async (event: Event): Promise<void> => {
      if (counts && skipsHistory) {
        // Only the very first poll proves an event old. After it, one may have been meant for this process.
        if (polls > 1) counts.controlsDropped += 1;
        return;
      }
      if (counts && replaying) counts.controlsReplayed += 1;
      try {
        await feed.handle(event, context.life);
      } catch (error) {
        context.warn(error, 'handle');
      }
    };

    // A handler may still be running for the last connection.
    await inbox.idle;
    for (let failures = 0; !signal.aborted; ) {
      const { session } = connection;
      let wait = context.pollMs;
      try {
        polls += 1;
        const events = await callWithin(context.timeoutMs, signal, (call) => feed.poll(session, inbox.cursor, call));
        if (signal.aborted) return;
        if (!Array.isArray(events) || events.some((event) => event?.id == null)) {
          throw new TypeError('poll must return an array of events, each with an id.');
        }
        connection.silentBeats = failures = 0;
        // History is skipped whole, or the next connection would act on the rest of it.
        inbox.idle = inbox.take(events, skipsHistory ? context.life : signal, handle).then(() => {
          skipsHistory = replaying = false;
        });
        await inbox.idle;
        context.reportControls();
      } catch (error) {
        if (signal.aborted) return;
        wait = Math.max(wait, context.backoff(++failures, context.failed(error, 'poll', session)));
      }
      await pause(wait, signal);
    }
  };
}
