import { type Deferred, deferred, LINGER_MS } from "./async.js";
import { Backoff } from "./backoff.js";
import type { TargetCache } from "./cache.js";
import { wrap } from "./errors.js";
import type { Http, Request } from "./http.js";
import type { FeedEntry, TargetState } from "./model.js";

const MAX_TARGETS = 100;
/** Proxies commonly refuse a request line of over 8 kB. */
const MAX_QUERY_LENGTH = 7000;

export interface Feed {
  items: FeedEntry[];
}

export function feedRequest(names: string[]): Request {
  return { path: ["targets"], query: { target: names } };
}

/** Splits targets into as few feeds as the limits allow. */
export function splitIntoFeeds(names: Iterable<string>): string[][] {
  const feeds: string[][] = [];
  let feed: string[] = [];
  let length = 0;
  for (const name of names) {
    const more = `&target=${encodeURIComponent(name)}`.length;
    if (feeds.length === 0 || feed.length === MAX_TARGETS || length + more > MAX_QUERY_LENGTH) {
      feed = [];
      length = 0;
      feeds.push(feed);
    }
    feed.push(name);
    length += more;
  }
  return feeds;
}

/** Gathers reads into feed calls. It repeats a failed read for as long as the target is watched. */
export class FeedReader {
  private gathered = new Map<string, Deferred<TargetState>>();
  private readonly toRepeat = new Set<string>();
  readonly backoff = new Backoff(() => this.repeat());

  constructor(
    private readonly http: Http,
    private readonly cache: TargetCache,
  ) {}

  /** Resolves to the state after the read, which holds the error if the read failed. */
  read(name: string): Promise<TargetState> {
    if (this.gathered.size === 0) setTimeout(() => this.sendGathered(), LINGER_MS);
    const result = this.gathered.get(name) ?? deferred();
    this.gathered.set(name, result);
    return result.promise;
  }

  readIfWatched(name: string): void {
    if (this.cache.isWatched(name)) void this.read(name);
  }

  readLater(name: string, retryAfterSeconds = 0): void {
    if (!this.cache.isWatched(name)) return;
    this.toRepeat.add(name);
    this.backoff.failed(retryAfterSeconds);
  }

  private repeat(): void {
    for (const name of this.toRepeat) this.readIfWatched(name);
    this.toRepeat.clear();
  }

  private sendGathered(): void {
    const gathered = this.gathered;
    this.gathered = new Map();
    for (const names of splitIntoFeeds(gathered.keys())) void this.send(names, gathered);
  }

  private async send(names: string[], results: Map<string, Deferred<TargetState>>): Promise<void> {
    const sequence = this.cache.nextSequence();
    const finish = (name: string, needsRead: boolean) => {
      const state = this.cache.state(name);
      if (needsRead) this.readLater(name, state.error?.retryAfterSeconds);
      results.get(name)?.resolve(state);
    };
    try {
      const { items } = await this.http.send<Feed>(feedRequest(names));
      names.forEach((name, i) => void finish(name, this.cache.acceptRead(items[i] as FeedEntry, sequence)));
      if (!this.backoff.waiting) this.backoff.succeeded();
    } catch (cause) {
      const error = wrap("network", cause);
      const types = new Set(names.map(typeOf));
      if (error.code === "unknown_type" && types.size > 1) {
        // One unknown type fails a whole feed, so each type gets a feed of its own.
        for (const type of types)
          void this.send(
            names.filter((name) => typeOf(name) === type),
            results,
          );
      } else {
        for (const name of names) finish(name, this.cache.acceptError(name, error, sequence));
      }
    }
  }
}

function typeOf(name: string): string {
  return name.slice(0, name.indexOf("/"));
}
