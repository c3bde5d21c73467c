import { callApp } from "./async.js";
import { TargetCache } from "./cache.js";
import { ServerClock } from "./clock.js";
import { TallygateError } from "./errors.js";
import { FeedReader } from "./feed.js";
import { type Fetch, Http } from "./http.js";
import { LiveCounts } from "./live.js";
import type {
  Change,
  Page,
  PageOptions,
  Ranked,
  RankingOptions,
  Reaction,
  User,
  UserComment,
} from "./model.js";
import type { Groups } from "./optimistic.js";
import { Outbox } from "./outbox.js";
import type { QueueStorage } from "./storage.js";
import { type Parts, Target } from "./target.js";
import { checkId, checkTarget } from "./validation.js";
import { type ErrorHandler, Writer } from "./writer.js";

export interface Options {
  /** Where the gateway is, such as `https://likes.example`. */
  url: string;
  /** Where the queue is kept. Users may share it, because each has a key of their own in it. */
  storage: QueueStorage;
  /** Without a user, the client reads what is public and adds to tallies that are open to anyone. */
  user?: User | undefined;
  /** The reactions that exclude each other, such as `{ post: [["like", "dislike"]] }`. */
  groups?: Groups;
  /** The most changes that may wait to be sent, 1,000 by default. Further ones fail with `queue_full`. */
  maxQueued?: number;
  /**
   * Hears of each change that is refused, also after a restart. Without a change, it hears of a fault
   * that keeps the queue from being sent or saved. By default, errors go to `console.warn`.
   */
  onError?: ErrorHandler;
  fetch?: Fetch;
  /**
   * Whether `fetch` can stream a reply. If not, live counts are polled. By default it can,
   * except on React Native.
   */
  streaming?: boolean;
}

/** One user's connection to a gateway. When another user signs in, close it and make a new one. */
export class Tallygate {
  private readonly user: User | undefined;
  private readonly outbox: Outbox;
  private readonly parts: Parts;
  private readonly onOnline = () => this.sync();

  constructor(options: Options) {
    const { user, storage, maxQueued = 1000 } = options;
    if (user) checkId(user.id);
    const url = options.url.replace(/\/+$/, "");
    const onError: ErrorHandler = (...details) =>
      callApp(() => (options.onError ?? console.warn)(...details));
    const clock = new ServerClock();
    const http = new Http(url, user, clock, (address, init) => (options.fetch ?? fetch)(address, init));
    const outbox = new Outbox({
      storage,
      storageKey: `tallygate.queue.v1 ${url} ${user?.id ?? ""}`,
      capacity: maxQueued,
      onRestored: (changes) => writer.showAndSend(changes),
      onError,
    });
    const cache = new TargetCache(() => outbox.changes, options.groups ?? {});
    const feeds = new FeedReader(http, cache);
    const live = new LiveCounts(http, cache, feeds, options.streaming ?? "body" in Response.prototype);
    const writer = new Writer({ http, clock, outbox, cache, feeds, anonymous: !user, onError });
    this.user = user;
    this.outbox = outbox;
    this.parts = { http, cache, feeds, live, writer };
    globalThis.addEventListener?.("online", this.onOnline);
    // This restores what an earlier run has left.
    void outbox.syncWithStorage();
  }

  /** Throws `invalid_id` or `unknown_type` if the gateway could never accept the names. */
  target(type: string, id: string): Target {
    checkTarget({ type, id });
    return new Target(this, type, id, this.parts);
  }

  /** Lists what the user gave this reaction to, newest first. */
  myReactions(type: string, counter: string, options: PageOptions = {}): Promise<Page<Reaction>> {
    return this.myList(["reactions", type, counter], options);
  }

  /** Lists the user's comments on targets of this type, newest first. */
  myComments(type: string, options: PageOptions = {}): Promise<Page<UserComment>> {
    return this.myList(["comments", type], options);
  }

  /** Ranks targets by their counts. */
  top(type: string, counter: string, options: RankingOptions = {}): Promise<Ranked[]> {
    return this.ranking(["top", type, counter], options);
  }

  /** Ranks targets by their gains in the last `hours`. */
  trending(
    type: string,
    counter: string,
    options: RankingOptions & { hours?: number | undefined } = {},
  ): Promise<Ranked[]> {
    return this.ranking(["trending", type, counter], options);
  }

  /** Resolves to the changes that the gateway has not acknowledged, once they are saved. */
  async queued(): Promise<readonly Readonly<Change>[]> {
    await this.outbox.syncWithStorage();
    return this.outbox.changes;
  }

  /** Retries at once whatever has failed. Call it when the network returns, as browsers do by themselves. */
  sync(): void {
    const { writer, feeds, live } = this.parts;
    writer.hurry();
    feeds.backoff.hurry();
    live.backoff.hurry();
  }

  /** Stops all requests and saves the queue. This user's next client will send what is left in it. */
  close(): Promise<void> {
    const { http, writer, feeds, live } = this.parts;
    globalThis.removeEventListener?.("online", this.onOnline);
    writer.close();
    live.close();
    feeds.backoff.stop();
    http.close();
    return this.outbox.syncWithStorage();
  }

  private async myList<T>(path: string[], options: PageOptions): Promise<Page<T>> {
    if (!this.user) throw new TallygateError("missing_user", "This client has no user.");
    return this.parts.http.sendWithRetries({ path: ["users", this.user.id, ...path], query: { ...options } });
  }

  private async ranking(path: string[], options: RankingOptions): Promise<Ranked[]> {
    return (await this.parts.http.sendWithRetries<{ items: Ranked[] }>({ path, query: { ...options } }))
      .items;
  }
}
