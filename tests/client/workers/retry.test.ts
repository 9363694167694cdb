import { isTransientDurableObjectError, retryDurableObject } from 'rollcall-client';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { fault, overloaded, RESET, raise, recorder, transient } from './faults';

const wrap = (cause: unknown) => new Error('Could not open', { cause });

describe('isTransientDurableObjectError', () => {
  const signs = [{ retryable: true }, { durableObjectReset: true }, { message: RESET }];

  it.each(signs)('accepts %o on an error, a plain object or a cause', (sign) => {
    for (const error of [fault(sign), sign, wrap(wrap(fault(sign)))]) {
      expect(isTransientDurableObjectError(error)).toBe(true);
    }
  });

  it('accepts the reset message thrown as a string', () => {
    expect(isTransientDurableObjectError(RESET)).toBe(true);
  });

  it.each([
    { overloaded: true },
    { message: 'Durable Object is overloaded. Too many requests queued.' },
    { message: 'Your account is generating too much load on Durable Objects.' },
    { message: 'Your account is doing too many concurrent storage operations.' },
  ])('lets %o win over every other sign, wherever it is in the chain', (load) => {
    for (const sign of signs) {
      const both = { ...sign, ...load, message: `${sign.message} ${load.message}` };
      for (const error of [both, { ...sign, cause: load }, { ...load, cause: sign }]) {
        expect(isTransientDurableObjectError(fault(error))).toBe(false);
      }
    }
  });

  it('refuses everything else, and never throws', () => {
    const loop = new Error('loop');
    loop.cause = loop;
    const revoked = Proxy.revocable({}, {});
    revoked.revoke();
    const messages = ['Network connection lost.', 'Durable Object reset because its code was updated.'];
    const others = [null, undefined, 0, Symbol(), Object.create(null), loop, revoked.proxy, ...messages];
    for (const error of [...others, fault({ remote: true }), fault({ retryable: 'false' })]) {
      expect(isTransientDurableObjectError(error)).toBe(false);
    }
  });
});

describe('retryDurableObject', () => {
  beforeEach(() => void vi.useFakeTimers({ now: 0 }));
  afterEach(() => {
    vi.useRealTimers();
    vi.restoreAllMocks();
  });

  /** Opens through the given errors, then succeeds. */
  async function openThrough(errors: unknown[], options = {}) {
    const { reporter, retries } = recorder();
    const times: number[] = [];
    const open = (attempt: number) => {
      times.push(Date.now());
      return attempt > errors.length ? `stub ${attempt}` : raise(errors[attempt - 1]);
    };
    const [[result]] = await Promise.all([
      Promise.allSettled([retryDurableObject(open, { reporter, ...options })]),
      vi.runAllTimersAsync(),
    ]);
    return { ending: result.status === 'fulfilled' ? result.value : result.reason, times, retries };
  }

  it('reports nothing when the first attempt succeeds', async () => {
    expect(await openThrough([])).toEqual({ ending: 'stub 1', times: [0], retries: [] });
  });

  it('waits 100 ms then 200 ms, opens anew each time, and reports once', async () => {
    const ids = { workspaceId: 'w', itemId: 'doc', operationId: 'op' };
    expect(await openThrough([transient(), transient()], ids)).toEqual({
      ending: 'stub 3',
      times: [0, 100, 300],
      retries: [{ ...ids, attempts: 3, recovered: true }],
    });
  });

  it('throws the third error at once', async () => {
    const last = transient();
    const { ending, retries } = await openThrough([transient(), transient(), last]);
    expect(ending).toBe(last);
    expect(Date.now()).toBe(300);
    expect(retries).toEqual([{ attempts: 3, recovered: false }]);
  });

  describe.each([overloaded(), new TypeError('a defect'), 'text', undefined])('given %s', (error) => {
    it('neither retries nor reports', async () => {
      expect(await openThrough([error])).toEqual({ ending: error, times: [0], retries: [] });
    });

    it('reports once if that ends a retry', async () => {
      const { ending, retries } = await openThrough([transient(), error]);
      expect(ending).toBe(error);
      expect(retries).toEqual([{ attempts: 2, recovered: false }]);
    });
  });

  it('does not take a failing reporter for a failed open', async () => {
    const reporter = { sessionOpenRetry: () => raise(transient()) };
    expect(await openThrough([transient()], { reporter })).toMatchObject({ ending: 'stub 2', times: [0, 100] });
  });

  it('logs one flat object when it has no reporter', async () => {
    const info = vi.spyOn(console, 'info').mockImplementation(() => {});
    await openThrough([transient()], { reporter: undefined, workspaceId: 'w' });
    expect(info.mock.calls).toEqual([
      [{ event: 'document_session_open_retry', workspace_id: 'w', attempts: 2, recovered: true }],
    ]);
  });
});
