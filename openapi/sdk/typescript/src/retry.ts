import { ApiError, isRetriable } from "./errors.js";

/** Resolves after the time, or as soon as the signal aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
  });
}

/** The wait after a run of failures, which grows and has jitter. */
export function backoffMs(failures: number, error?: unknown): number {
  // The first repeats of a 503 are quick, since they may go to another server or another broker.
  const askedMs = error instanceof ApiError && (failures > 1 || error.status !== 503) ? error.retryAfterMs : 0;
  return Math.max(askedMs, 50 << Math.min(failures, 5)) * (1 + Math.random() / 2);
}

/** Repeats the attempt until it succeeds, fails for good, or performance.now() passes the deadline. */
export async function retry<T>(attempt: () => Promise<T>, deadline: number): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      const remainingMs = deadline - performance.now();
      if (!isRetriable(error) || remainingMs <= 0) throw error;
      await sleep(Math.min(remainingMs, backoffMs(failures, error)));
    }
  }
}
