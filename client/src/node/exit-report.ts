import type { AgentReporter } from '../events.js';
import type { ReporterOptions } from '../reporter/options.js';
import type { Outbox, Platform } from '../reporter/platform.js';
import { readEndpoint } from '../reporter/post.js';
import { MAX_BATCH } from '../reporter/sender.js';
import { toWire, type WireEvent } from '../reporter/wire.js';
import { type Delivery, postAndWait } from './post-and-wait.js';
import { crashOf, type Ending, onProcessEnd, SHUTDOWN_MS } from './process-end.js';

/** What the last heartbeat repeats from the signal before it, so that it is of the same instance and connection. */
const REPEATED = ['instance_id', 'generation', 'interval_ms', 'host', 'service', 'release', 'labels'];

type ExitReport = Pick<Platform, 'see' | 'stopped'> & Pick<AgentReporter, 'stopOnExit'>;
type LastWords = (ending: Ending) => Delivery;

/** The agents that run in this process. If several reporters have spoken for one, the latest does at the end. */
const agents = new Map<string, LastWords>();
let listening = false;

const isAccepted = ({ ok, outcome = 'success' }: WireEvent): boolean => ok !== false && outcome === 'success';

/** The newest batch first, since time may run out. One that is under way is among them, with the same ids. */
function drain({ buffer, sender }: Outbox): WireEvent[][] {
  const batches: WireEvent[][] = [];
  while (buffer.entries.length) {
    const batch = buffer.take(MAX_BATCH);
    batches.unshift(batch.map(sender.identify));
    buffer.settle(batch);
  }
  return batches;
}

function listen(): void {
  if (listening) return;
  listening = true;
  onProcessEnd((ending) => {
    postAndWait([...agents.values()].map((lastWords) => lastWords(ending)).filter(({ batches }) => batches.length));
  });
}

/** Reports the process's exit as a stop or a crash of the reporter's own agent, from the first sign that it runs here. */
export function createExitReport(options: ReporterOptions, outbox: Outbox): ExitReport | undefined {
  const { workspaceId, agentId, reportExit = !options.fetch && !options.waitUntil } = options;
  const endpoint = readEndpoint(options);
  if (!reportExit || !agentId || typeof endpoint === 'string') return undefined;
  const key = JSON.stringify([endpoint, workspaceId, agentId]);
  let last: WireEvent = {};
  let sendsStop = true;
  let gaveUp = false;
  let forgetting: NodeJS.Timeout | undefined;

  const lastWords: LastWords = ({ crash, signalled }) => {
    // A stop would close the outage of an agent that has given up and left by itself.
    const stops = sendsStop && (signalled || !gaveUp);
    if (crash ? !last.exit_code : stops && !last.stopping) {
      const repeated = Object.fromEntries(REPEATED.map((name) => [name, last[name]]));
      outbox.add('heartbeat', { ...repeated, stopping: true, ok: isAccepted(last), ...crash });
    }
    return { ...endpoint, batches: drain(outbox) };
  };

  function running(): void {
    clearTimeout(forgetting);
    forgetting = undefined;
    agents.set(key, lastWords);
    listen();
  }

  /** An exit that comes much later says nothing about this agent. */
  function ended(): void {
    forgetting ??= setTimeout(() => agents.get(key) === lastWords && agents.delete(key), SHUTDOWN_MS).unref();
  }

  // A reporter that is only for operations has no say in whether its agent is alive.
  if (options.reportExit || options.intervalMs) running();
  return {
    see(event) {
      if (event.event !== 'heartbeat' && event.event !== 'reconnect') return;
      if (event.agent_id !== agentId || event.workspace_id !== workspaceId) return;
      if (event.outcome === 'gave_up') gaveUp = true;
      else if (isAccepted(event)) gaveUp = false;
      const crash = event.stopping && !event.exit_code && crashOf(0);
      // A host that shuts down in good order after an uncaught error has still crashed.
      if (crash) Object.assign(event, toWire('heartbeat', {}, crash));
      last = event;
      running();
      if (event.stopping) ended();
    },
    stopOnExit(enabled) {
      sendsStop = enabled;
      if (enabled) last = { ...last, stopping: undefined, exit_code: undefined };
      running();
      if (!enabled) ended();
    },
    stopped: ended,
  };
}
