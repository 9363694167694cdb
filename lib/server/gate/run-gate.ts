import { formatDuration } from '@/lib/core/duration';
import { SECOND } from '@/lib/core/time';
import { printable } from '@/lib/ingest/import/report';
import type { Clock, Target } from '@/lib/ingest/import/upload';
import { ask, type Question } from './ask';
import { headline, report } from './report';

const EXIT = { no_worse: 0, worse: 1, too_little_data: 2, could_not_ask: 3 } as const;

const LOOK_EVERY = 15 * SECOND;

interface Job {
  target: Target;
  question: Question;
  waitMs: number;
  clock: Clock;
  output: Pick<Console, 'log' | 'error'>;
}

/** Asks until there is a verdict or the time is up. Resolves to the exit code. */
export async function runGate({ target, question, waitMs, clock, output }: Job): Promise<number> {
  const end = clock.now() + waitMs;
  for (let said = ''; ; ) {
    const answer = await ask(target, question);
    const left = end - clock.now();
    if ('verdict' in answer && (answer.verdict !== 'too_little_data' || left <= 0)) {
      output.log(report(answer).map(printable).join('\n'));
      return EXIT[answer.verdict];
    }
    if ('reason' in answer && (answer.kind !== 'passing' || left <= 0)) {
      output.error(printable(answer.reason));
      return answer.kind === 'alone' ? EXIT.too_little_data : EXIT.could_not_ask;
    }
    const news = printable('reason' in answer ? answer.reason : headline(answer));
    if (news !== said) output.error(`${news} Waiting up to ${formatDuration(Math.ceil(left / SECOND) * SECOND)}.`);
    said = news;
    await clock.sleep(Math.min(LOOK_EVERY, left));
  }
}
