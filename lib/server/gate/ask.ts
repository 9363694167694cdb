import { type ReleaseGate, releaseGate } from '@/lib/analysis/releases/gate/replies';
import { problem } from '@/lib/core/api/replies';
import { SECOND } from '@/lib/core/time';
import { noAnswer, PASSING, parseReply, type Target } from '@/lib/ingest/import/upload';

const REPLY_WITHIN = 45 * SECOND;

export type Question = Record<string, string | undefined>;

export interface Setback {
  reason: string;
  /**
   * `passing`: the server may come back, or the release may yet report. `alone`: there is nothing to compare it with.
   * `final`: waiting will not help.
   */
  kind: 'passing' | 'alone' | 'final';
}

export async function ask({ url, key }: Target, question: Question): Promise<ReleaseGate | Setback> {
  const query = new URLSearchParams(
    Object.entries(question).flatMap(([name, value]) => (value ? [[name, value]] : [])),
  );
  let response: Response;
  let reply: unknown;
  try {
    response = await fetch(`${url}/api/v1/releases/gate?${query}`, {
      headers: { authorization: `Bearer ${key}` },
      redirect: 'manual',
      signal: AbortSignal.timeout(REPLY_WITHIN),
    });
    reply = parseReply(await response.text());
  } catch (error) {
    return { kind: 'passing', reason: noAnswer(url, error) };
  }

  const { status, headers } = response;
  const gate = releaseGate.safeParse(reply).data;
  if (gate) return gate;
  const { detail, errors } = problem.safeParse(reply).data ?? {};
  if (detail && status === 404) {
    const field = errors?.[0]?.field;
    if (field === 'baseline' && !question.baseline) return { kind: 'alone', reason: detail };
    return { kind: field === 'release' ? 'passing' : 'final', reason: detail };
  }
  const reason = `${url} answered ${status}${detail ? `: ${detail.replace('?env=', '--env ')}` : '.'}`;
  // A proxy's own errors, such as Cloudflare's 521, also mean that the server is away.
  if (PASSING.has(status) || status > 500) return { kind: 'passing', reason };
  if (detail) return { kind: 'final', reason: status === 401 ? `${reason} Set ROLLCALL_KEY to a read key.` : reason };
  const moved = headers.get('location');
  const hint = moved ? `It redirects to ${moved}.` : 'This does not look like a Rollcall server.';
  return { kind: 'final', reason: `${reason} ${hint} Check --url.` };
}
