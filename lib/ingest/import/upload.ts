import { MINUTE, SECOND } from '@/lib/core/time';
import { type Receipt, receipt } from '@/lib/ingest/formats/replies';

/** The import finds warnings by itself, so it can do with a server that sends none. */
const answer = receipt.omit({ warnings: true });
type Answer = Omit<Receipt, 'warnings'>;

const PATIENCE = 5 * MINUTE;
/** Before any answer, a wrong address is likelier than a restart. */
const FIRST_PATIENCE = 7 * SECOND;
const REPLY_WITHIN = 2 * MINUTE;
const LONGEST_BACKOFF = 15 * SECOND;
export const PASSING = new Set([408, 429, 500, 502, 503, 504]);

export interface Target {
  url: string;
  key: string;
}

export interface Clock {
  now: () => number;
  sleep: (ms: number) => Promise<unknown>;
}

/** The server will take no more, so the import ends. */
export class Halt extends Error {}

interface Setback {
  reason: string;
  retryAfter?: number;
}

export function parseReply(text: string): { detail?: unknown } | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export function noAnswer(url: string, error: unknown): string {
  const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return `No answer from ${url} (${message || code}).`;
}

/** Posts batches to a server, and waits out what will pass. */
export class Uploader {
  private answered = false;
  private serverAhead = 0;

  constructor(
    private readonly target: Target,
    private readonly clock: Clock,
    private readonly onWait: (message: string) => void,
  ) {}

  /** The server's time, since that decides what lies in the future. */
  readonly now = (): number => this.clock.now() + this.serverAhead;

  async send(events: string[]): Promise<Answer | 'too large'> {
    // With no `sent_at`, by which the server would shift the times.
    const body = `[${events.join(',')}]`;
    const start = this.clock.now();
    for (let tries = 0; ; tries++) {
      const result = await this.post(body);
      if (result === 'too large' || !('reason' in result)) return result;
      const wait = Math.max(SECOND, result.retryAfter || Math.min(SECOND * 2 ** tries, LONGEST_BACKOFF));
      const spent = this.clock.now() - start;
      if (spent + wait > (this.answered ? PATIENCE : FIRST_PATIENCE + SECOND)) {
        const hint = this.answered ? '' : ' Start Rollcall, or give its address with --url.';
        throw new Halt(`${result.reason} Gave up after ${Math.round(spent / SECOND)} s.${hint}`);
      }
      this.onWait(`${result.reason} Trying again in ${Math.ceil(wait / SECOND)} s.`);
      await this.clock.sleep(wait);
    }
  }

  private async post(body: string): Promise<Answer | 'too large' | Setback> {
    const { url, key } = this.target;
    let response: Response;
    let text: string;
    try {
      response = await fetch(`${url}/api/v1/events`, {
        method: 'POST',
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
        body,
        redirect: 'manual',
        signal: AbortSignal.timeout(this.answered ? REPLY_WITHIN : 30 * SECOND),
      });
      text = await response.text();
    } catch (error) {
      return { reason: noAnswer(url, error) };
    }

    this.answered = true;
    const { status, headers } = response;
    if (status === 413) return 'too large';
    const reply = parseReply(text);
    const { data } = answer.safeParse(reply);
    if (data && (status === 200 || status === 422)) {
      // The header has whole seconds, so a small difference says nothing.
      const ahead = Date.parse(headers.get('date') ?? '') - this.clock.now();
      this.serverAhead = Math.abs(ahead) > 5 * SECOND ? ahead + SECOND : 0;
      return data;
    }

    const reason = `${url} answered ${status}${typeof reply?.detail === 'string' ? `: ${reply.detail}` : '.'}`;
    if (PASSING.has(status)) {
      const after = headers.get('retry-after') ?? '';
      return { reason, retryAfter: /^\d+$/.test(after) ? Number(after) * SECOND : Date.parse(after) - this.now() };
    }
    if (status === 401 || status === 403) throw new Halt(`${reason} Set ROLLCALL_KEY to an ingest key.`);
    const moved = headers.get('location');
    throw new Halt(
      `${reason} ${moved ? `It redirects to ${moved}.` : 'This does not look like a Rollcall server.'} Check --url.`,
    );
  }
}
