import type { Timer } from "./async.js";
import { Backoff } from "./backoff.js";
import type { TargetCache } from "./cache.js";
import type { TallygateError } from "./errors.js";
import { type Feed, type FeedReader, feedRequest, splitIntoFeeds } from "./feed.js";
import type { Http } from "./http.js";
import { nameOf } from "./model.js";

/** A list that scrolls changes its targets all the time, and each change costs a new connection. */
const RESUBSCRIBE_DELAY_MS = 300;
/** A browser opens six connections to an HTTP/1.1 server, and the other calls need some. */
const MAX_STREAMS = 2;
/** A gateway that stops ends all its streams at once, so their clients must spread out. */
const FIRST_RECONNECT_DELAY_MS = 3000;
const POLL_INTERVAL_MS = 5000;

/** Keeps the counts of some targets up to date, by server-sent events or else by polling. */
export class LiveCounts {
  /** The number of subscribers of each target, with the latest target last. */
  private readonly subscribers = new Map<string, number>();
  private followed: string[][] = [];
  private connections: AbortController[] = [];
  private resubscribing: Timer | undefined;
  private polling: Timer | undefined;
  private closed = false;
  readonly backoff = new Backoff(() => this.connect(), FIRST_RECONNECT_DELAY_MS);

  constructor(
    private readonly http: Http,
    private readonly cache: TargetCache,
    private readonly feeds: FeedReader,
    private readonly streaming: boolean,
  ) {}

  /** Returns a function that ends the subscription. */
  follow(name: string): () => void {
    this.count(name, 1);
    return () => this.count(name, -1);
  }

  close(): void {
    this.closed = true;
    this.backoff.stop();
    clearTimeout(this.resubscribing);
    this.disconnect();
  }

  private count(name: string, delta: number): void {
    const count = (this.subscribers.get(name) ?? 0) + delta;
    if (count > 0) this.subscribers.set(name, count);
    else this.subscribers.delete(name);
    if (!this.closed) this.resubscribing ??= setTimeout(() => this.resubscribe(), RESUBSCRIBE_DELAY_MS);
  }

  private resubscribe(): void {
    this.resubscribing = undefined;
    const wanted = splitIntoFeeds([...this.subscribers.keys()].reverse()).slice(0, MAX_STREAMS);
    if (JSON.stringify(wanted) === JSON.stringify(this.followed)) return;
    this.followed = wanted;
    if (!this.backoff.waiting) this.connect();
  }

  private connect(): void {
    this.disconnect();
    if (this.streaming) {
      for (const names of this.followed) void this.stream(names);
    } else if (this.followed.length > 0) {
      this.polling = setInterval(() => this.poll(), POLL_INTERVAL_MS);
    }
  }

  private disconnect(): void {
    clearInterval(this.polling);
    for (const connection of this.connections.splice(0)) connection.abort();
  }

  private poll(): void {
    if (!this.feeds.backoff.hasRetryAfter)
      for (const name of this.followed.flat()) void this.feeds.read(name);
  }

  private async stream(followed: string[]): Promise<void> {
    // One unknown type would fail the whole stream.
    const names = followed.filter((name) => this.cache.state(name).error?.code !== "unknown_type");
    if (names.length === 0) return;
    const connection = new AbortController();
    this.connections.push(connection);
    let retryAfterSeconds = 0;
    try {
      await this.http.stream<Feed>(feedRequest(names), connection, ({ items }) => {
        if (!this.backoff.waiting) this.backoff.succeeded();
        for (const item of items) if (this.cache.acceptEvent(item)) this.feeds.readLater(nameOf(item));
      });
    } catch (error) {
      ({ retryAfterSeconds } = error as TallygateError);
    }
    // A stream also ends when its token expires or its gateway stops. The next one starts with all counts.
    if (this.connections.includes(connection)) this.backoff.failed(retryAfterSeconds);
  }
}
