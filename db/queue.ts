export interface QueueLimits {
  atOnce: number;
  mostWaiting: number;
  longestWaitMs: number;
}

export interface RunOptions {
  rank?: number;
  signal?: AbortSignal;
}

interface Waiter {
  rank: number;
  start: () => void;
}

/** Then the one that has waited longest goes, or a steady flow of low ranks would shut out the rest for good. */
const MOST_OVERTAKES = 8;

/** Runs a bounded amount of work at once. The rest waits, lowest rank first and otherwise in order of arrival. */
export class Queue {
  readonly #waiting = new Set<Waiter>();
  #running = 0;
  #overtakes = 0;

  constructor(
    readonly limits: QueueLimits,
    /** Makes the error for work that finds the queue full, or waits too long. */
    readonly refusal: () => Error,
  ) {}

  get waiting(): number {
    return this.#waiting.size;
  }

  /** Work whose `signal` aborts before its turn leaves the queue, and is never started. */
  async run<Result>(work: () => Promise<Result>, { rank = 0, signal }: RunOptions = {}): Promise<Result> {
    signal?.throwIfAborted();
    if (this.#running < this.limits.atOnce) this.#running++;
    else await this.#wait(rank, signal);
    try {
      return await work();
    } finally {
      // Not at once: the caller's next statement should get its rank's place too.
      if (this.#waiting.size > 0) setImmediate(() => this.#handOn());
      else this.#running--;
    }
  }

  #wait(rank: number, signal?: AbortSignal): Promise<void> {
    if (this.#waiting.size >= this.limits.mostWaiting) return Promise.reject(this.refusal());
    return new Promise((resolve, reject) => {
      const leave = (settle: () => void) => (): void => {
        this.#waiting.delete(waiter);
        clearTimeout(timer);
        signal?.removeEventListener('abort', onAbort);
        settle();
      };
      const onAbort = leave(() => reject(signal?.reason));
      const onLate = leave(() => reject(this.refusal()));
      const timer = setTimeout(onLate, this.limits.longestWaitMs);
      const waiter = { rank, start: leave(resolve) };
      signal?.addEventListener('abort', onAbort);
      this.#waiting.add(waiter);
    });
  }

  #handOn(): void {
    const [oldest] = this.#waiting;
    if (!oldest) return void this.#running--;
    let next = oldest;
    if (this.#overtakes < MOST_OVERTAKES)
      for (const waiter of this.#waiting) if (waiter.rank < next.rank) next = waiter;
    this.#overtakes = next === oldest ? 0 : this.#overtakes + 1;
    next.start();
  }
}
