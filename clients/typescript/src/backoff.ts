import type { Timer } from "./async.js";

const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 30_000;
const MAX_RETRY_AFTER_SECONDS = 3600;

/** The random part keeps all phones from coming back at the same moment. */
export function retryDelay(
  earlierFailures: number,
  retryAfterSeconds: number,
  firstMs = FIRST_DELAY_MS,
): number {
  const ceiling = Math.min(firstMs * 2 ** earlierFailures, MAX_DELAY_MS);
  return 1000 * Math.min(retryAfterSeconds, MAX_RETRY_AFTER_SECONDS) + (ceiling * (1 + Math.random())) / 2;
}

/** Schedules one retry at a time, each later than the last. */
export class Backoff {
  /** Whether the server has asked for the current wait. */
  hasRetryAfter = false;
  private failures = 0;
  private timer: Timer | undefined;

  private stopped = false;

  constructor(
    private readonly retry: () => void,
    private readonly firstDelayMs?: number,
  ) {}

  get waiting(): boolean {
    return this.timer !== undefined;
  }

  /** A retry that is already scheduled stands, unless the server now asks for a wait. */
  failed(retryAfterSeconds = 0): void {
    if (this.stopped || (this.waiting && (this.hasRetryAfter || retryAfterSeconds === 0))) return;
    clearTimeout(this.timer);
    this.hasRetryAfter = retryAfterSeconds > 0;
    this.timer = setTimeout(
      () => this.fire(),
      retryDelay(this.failures++, retryAfterSeconds, this.firstDelayMs),
    );
  }

  succeeded(): void {
    this.failures = 0;
  }

  /** Retries at once, unless the server has asked for the wait. */
  hurry(): void {
    if (this.waiting && !this.hasRetryAfter && !this.stopped) this.fire();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private fire(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.hasRetryAfter = false;
    this.retry();
  }
}
