import { LINGER_MS, sleep } from "./async.js";
import { Backoff } from "./backoff.js";
import type { ServerClock } from "./clock.js";
import { errorOf, type Problem, TallygateError, wrap } from "./errors.js";
import type { Http } from "./http.js";
import { type Change, type Comment, nameOf, type QueuedComment, type TargetReply } from "./model.js";
import type { Outbox } from "./outbox.js";

/** This many changes stay under the gateway's limit on a body, whatever their ids. */
const MAX_BATCH = 100;
/** The gateway forgets an idempotency key after this long, so a later retry could count twice. */
const KEY_LIFETIME_MS = 7 * 24 * 3600 * 1000;
const ALL_COUNTERS = "";

type BatchedChange = Exclude<Change, QueuedComment>;
type BatchResult = { target: TargetReply } | { problem: Problem };

/** The gateway's final answer to a change. */
export type Outcome = { change: Change } & (
  | { target: TargetReply }
  | { comment: Comment }
  | { error: TallygateError }
);

export interface SenderOptions {
  http: Http;
  clock: ServerClock;
  outbox: Outbox;
  anonymous: boolean;
  /** Must take the changes out of the outbox. */
  onOutcomes(outcomes: Outcome[]): void;
  /** For a failure that keeps the queue waiting, and that will not pass by itself. */
  onError(error: TallygateError): void;
}

/**
 * Sends the outbox, one request at a time, until each change has a final answer. A change that got none
 * may have been applied, so it is sent again with the same time and key, which makes the repeat harmless.
 */
export class Sender {
  /** A counter can have a rate limit of its own, so each backs off alone. */
  private readonly backoffs = new Map<string, Backoff>();
  private running = false;
  private closed = false;

  constructor(private readonly options: SenderOptions) {}

  wake(): void {
    if (!this.running) void this.run();
  }

  hurry(): void {
    for (const backoff of this.backoffs.values()) backoff.hurry();
  }

  close(): void {
    this.closed = true;
    for (const backoff of this.backoffs.values()) backoff.stop();
  }

  private async run(): Promise<void> {
    this.running = true;
    await sleep(LINGER_MS);
    for (let first = this.ready()[0]; first; first = this.ready()[0]) {
      try {
        await this.sendNext(first);
        this.backoffOf(ALL_COUNTERS).succeeded();
      } catch (cause) {
        if (!this.closed) this.pauseAll(wrap("network", cause));
      }
    }
    this.running = false;
  }

  private ready(): Change[] {
    if (this.closed || this.backoffOf(ALL_COUNTERS).waiting) return [];
    return this.options.outbox.changes.filter((change) => !this.backoffs.get(counterOf(change))?.waiting);
  }

  private async sendNext(first: Change): Promise<void> {
    const { clock, outbox, anonymous } = this.options;
    if (first.op === "comment") return this.settle([await this.sendComment(first)]);
    if (!clock.known && !anonymous) return this.askForTime();
    this.correctTimes();
    const batch = this.ready()
      .filter((change) => change.op !== "comment")
      .slice(0, MAX_BATCH);
    const expired = batch.filter(({ firstSentAt = Infinity }) => clock.now() - firstSentAt > KEY_LIFETIME_MS);
    if (expired.length > 0) {
      const error = new TallygateError("tap_too_old", "The increment was first sent over 7 days ago.");
      return this.settle(expired.map((change) => ({ change, error })));
    }
    for (const change of batch) if (change.op === "add") change.firstSentAt ??= clock.now();
    void outbox.syncWithStorage();
    this.settle(await this.sendBatch(batch));
  }

  /** An empty feed is the cheapest call whose reply has a `Date` and is never cached. */
  private async askForTime(): Promise<void> {
    await this.options.http.send({ path: ["targets"] });
    this.options.clock.known = true;
  }

  private correctTimes(): void {
    const { outbox, clock } = this.options;
    for (const change of outbox.changes.filter(({ deviceTime }) => deviceTime && clock.known)) {
      change.at += clock.offset;
      change.deviceTime = false;
    }
  }

  private async sendComment(change: QueuedComment): Promise<Outcome> {
    const { type, id, key, text, parent } = change;
    try {
      const comment = await this.options.http.send<Comment>({
        method: "POST",
        path: ["targets", type, id, "comments"],
        headers: { "Idempotency-Key": key },
        body: { text, parent },
      });
      return { change, comment };
    } catch (cause) {
      const error = cause as TallygateError;
      // A firewall may block this one comment, which must not hold up the whole queue.
      const blocked = error.code === "network" && !willPass(error);
      if (blocked) this.options.onError(error);
      else if (this.isAboutConnection(error)) throw error;
      return { change, error };
    }
  }

  private async sendBatch(batch: BatchedChange[]): Promise<Outcome[]> {
    try {
      const { results } = await this.options.http.send<{ results: BatchResult[] }>({
        method: "POST",
        path: ["changes"],
        body: { changes: batch.map(toJson) },
      });
      return batch.map((change, i) => {
        const result = results[i] as BatchResult;
        return "problem" in result
          ? { change, error: errorOf(result.problem) }
          : { change, target: result.target };
      });
    } catch (cause) {
      // Any other refusal of a whole batch is not the fault of its changes, so they stay in the queue.
      const error = wrap("network", cause);
      if (!this.needsSignIn(error)) throw error;
      return batch.map((change) => ({ change, error }));
    }
  }

  private settle(outcomes: Outcome[]): void {
    if (this.closed) return;
    const final = outcomes.filter((outcome) => {
      const backoff = this.backoffOf(counterOf(outcome.change));
      const retry = "error" in outcome && outcome.error.retryable && !this.needsSignIn(outcome.error);
      if (retry) backoff.failed(outcome.error.retryAfterSeconds);
      else if (!backoff.waiting) this.backoffs.delete(counterOf(outcome.change));
      return !retry;
    });
    this.options.onOutcomes(final);
  }

  private pauseAll(error: TallygateError): void {
    this.backoffOf(ALL_COUNTERS).failed(error.retryAfterSeconds);
    if (!willPass(error)) this.options.onError(error);
  }

  private isAboutConnection(error: TallygateError): boolean {
    return (
      error.status === 0 || error.code === "network" || (error.status === 401 && !this.options.anonymous)
    );
  }

  /** No later token can help a client that has no user. */
  private needsSignIn(error: TallygateError): boolean {
    return this.options.anonymous && error.code === "unauthorized";
  }

  private backoffOf(counter: string): Backoff {
    const backoff = this.backoffs.get(counter) ?? new Backoff(() => this.wake());
    this.backoffs.set(counter, backoff);
    return backoff;
  }
}

/** Comments keep their order only on one target. */
function counterOf(change: Change): string {
  return change.op === "comment" ? nameOf(change) : `${change.type}.${change.counter}`;
}

/** Whether a failure is likely to end without anyone's help. */
function willPass({ code, status }: TallygateError): boolean {
  return status === 408 || status === 429 || status >= 500 || (code === "network" && status === 0);
}

function toJson(change: BatchedChange): object {
  const { op, type, id, counter } = change;
  const rest = change.op === "add" ? { delta: change.delta, key: change.key } : { at: Math.round(change.at) };
  return { op, type, id, counter, ...rest };
}
