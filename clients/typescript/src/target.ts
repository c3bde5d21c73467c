import { callApp } from "./async.js";
import type { Listener, TargetCache } from "./cache.js";
import type { Tallygate } from "./client.js";
import type { FeedReader } from "./feed.js";
import type { Http, Request } from "./http.js";
import type { LiveCounts } from "./live.js";
import {
  type Action,
  type Comment,
  type DailyGain,
  nameOf,
  type Page,
  type PageOptions,
  type Reactor,
  type TargetState,
} from "./model.js";
import { checkId } from "./validation.js";
import type { Writer } from "./writer.js";

export interface SubscribeOptions {
  /** Also follows other users' changes to the counts. */
  live?: boolean;
}

/** The parts of a client that its targets use. */
export interface Parts {
  http: Http;
  cache: TargetCache;
  feeds: FeedReader;
  live: LiveCounts;
  writer: Writer;
}

/**
 * A thing that is counted, such as a post. It holds no state itself, so it is cheap to make again.
 *
 * A write shows in `state` at once and is queued. Its promise settles when the gateway has applied or
 * refused it, which may take as long as the device is offline. You need not await or catch it.
 */
export class Target {
  /** Use `Tallygate.target`. */
  constructor(
    readonly client: Tallygate,
    readonly type: string,
    readonly id: string,
    private readonly parts: Parts,
  ) {}

  get state(): TargetState {
    return this.parts.cache.state(nameOf(this));
  }

  /** Reads the target, and calls the listener now and at each change. Returns a function that stops it. */
  subscribe(listener: Listener, options: SubscribeOptions = {}): () => void {
    const { cache, feeds, live } = this.parts;
    const name = nameOf(this);
    // One function may subscribe twice, so each subscription gets a wrapper of its own.
    const stops = [cache.listen(name, (state) => listener(state))];
    if (options.live) stops.push(live.follow(name));
    void feeds.read(name);
    callApp(() => listener(this.state));
    return () => {
      for (const stop of stops.splice(0)) stop();
    };
  }

  /** Reads the target once. Like subscriptions, loads that start together share one call. */
  async load(): Promise<TargetState> {
    const state = await this.parts.feeds.read(nameOf(this));
    if (state.error) throw state.error;
    return state;
  }

  react(counter: string): Promise<void> {
    return this.write({ op: "react", counter });
  }

  unreact(counter: string): Promise<void> {
    return this.write({ op: "unreact", counter });
  }

  /** Sets the reaction if `state` does not show it, and clears it otherwise. */
  toggle(counter: string): Promise<void> {
    return this.state.mine.includes(counter) ? this.unreact(counter) : this.react(counter);
  }

  /** Adds to a tally. Only a service may add another amount than 1. */
  add(counter: string, delta = 1): Promise<void> {
    return this.write({ op: "add", counter, delta });
  }

  /** Until the gateway has the comment, it is in `state.pendingComments`. */
  comment(text: string, options: { parent?: string | undefined } = {}): Promise<Comment> {
    return this.write({ op: "comment", text, parent: options.parent });
  }

  /** Lists the top-level comments, newest first or most liked first. */
  comments(options: PageOptions & { order?: "top" | undefined } = {}): Promise<Page<Comment>> {
    return this.call({ path: ["comments"], query: { ...options } });
  }

  getComment(comment: string): Promise<Comment> {
    return this.call({ path: ["comments", comment] });
  }

  /** Lists a thread's replies, oldest first. */
  replies(comment: string, options: PageOptions = {}): Promise<Page<Comment>> {
    return this.call({ path: ["comments", comment, "replies"], query: { ...options } });
  }

  /** This is not queued, so it fails while the device is offline. */
  editComment(comment: string, text: string): Promise<Comment> {
    return this.call({ method: "PATCH", path: ["comments", comment], body: { text } });
  }

  /** This is not queued, so it fails while the device is offline. */
  async deleteComment(comment: string): Promise<void> {
    await this.call({ method: "DELETE", path: ["comments", comment] });
    this.parts.feeds.readIfWatched(nameOf(this));
  }

  /** Lists who gave this reaction, newest first. */
  reactors(counter: string, options: PageOptions = {}): Promise<Page<Reactor>> {
    return this.call({ path: ["reactions", counter], query: { ...options } });
  }

  /** Returns a count's gain on each of the last days, oldest first. */
  async history(counter: string, options: { days?: number | undefined } = {}): Promise<DailyGain[]> {
    const request = { path: ["counters", counter, "history"], query: { ...options } };
    return (await this.call<{ items: DailyGain[] }>(request)).items;
  }

  private write<T>(action: Action): Promise<T> {
    return this.parts.writer.write(this, action) as Promise<T>;
  }

  private async call<T>(request: Request): Promise<T> {
    // A URL drops the segment "..", so a comment's id could otherwise name the target itself.
    request.path.forEach(checkId);
    return this.parts.http.sendWithRetries({
      ...request,
      path: ["targets", this.type, this.id, ...request.path],
    });
  }
}
