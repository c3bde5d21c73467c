import { type Deferred, deferred } from "./async.js";
import type { TargetCache } from "./cache.js";
import type { ServerClock } from "./clock.js";
import type { TallygateError } from "./errors.js";
import type { FeedReader } from "./feed.js";
import { closedError, type Http } from "./http.js";
import { type Action, type Change, type Comment, nameOf, type TargetId } from "./model.js";
import type { Outbox } from "./outbox.js";
import { type Outcome, Sender } from "./sender.js";
import { checkAction } from "./validation.js";

export type ErrorHandler = (error: TallygateError, change?: Change) => void;

export interface WriterOptions {
  http: Http;
  clock: ServerClock;
  outbox: Outbox;
  cache: TargetCache;
  feeds: FeedReader;
  anonymous: boolean;
  onError: ErrorHandler;
}

/** Takes a change from the user's tap to its final answer, and shows each step on the screen. */
export class Writer {
  /** By the key of the change. Those from before a restart have no caller. */
  private readonly callers = new Map<string, Deferred<Comment | undefined>>();
  private readonly sender: Sender;
  private closed = false;

  constructor(private readonly options: WriterOptions) {
    this.sender = new Sender({ ...options, onOutcomes: (outcomes) => this.finish(outcomes) });
  }

  /** Settles when the gateway has answered for good, to the comment if the change is one. */
  write({ type, id }: TargetId, action: Action): Promise<Comment | undefined> {
    const { clock, outbox, onError } = this.options;
    const change = { type, id, ...action, key: newKey(), at: clock.stamp(), deviceTime: !clock.known };
    const caller = deferred<Comment | undefined>();
    try {
      if (this.closed) throw closedError();
      checkAction(action);
      // A replaced tap shares the fate of its successor, and so its promise.
      const [shared = caller] = outbox.add(change).flatMap(({ key }) => this.takeCaller(key) ?? []);
      this.callers.set(change.key, shared);
      this.showAndSend([change]);
      return shared.promise;
    } catch (error) {
      caller.reject(error);
      onError(error as TallygateError, change);
      return caller.promise;
    }
  }

  showAndSend(changes: Change[]): void {
    this.publish(changes);
    this.sender.wake();
  }

  hurry(): void {
    this.sender.hurry();
  }

  /** The changes stay in the outbox, for this user's next client. */
  close(): void {
    this.closed = true;
    this.sender.close();
    for (const caller of this.callers.values()) caller.reject(closedError());
    this.callers.clear();
  }

  private finish(outcomes: Outcome[]): void {
    const { outbox, cache, feeds, onError } = this.options;
    for (const outcome of outcomes) {
      outbox.remove(outcome.change);
      const needsRead = !("target" in outcome) || cache.acceptWrite(outcome.change, outcome.target);
      if (needsRead) feeds.readIfWatched(nameOf(outcome.change));
    }
    // The reply to a repeated batch already counts all of its changes, so none is shown before all are out.
    this.publish(outcomes.map(({ change }) => change));
    for (const outcome of outcomes) {
      const caller = this.takeCaller(outcome.change.key);
      if ("error" in outcome) {
        caller?.reject(outcome.error);
        onError(outcome.error, outcome.change);
      } else {
        caller?.resolve("comment" in outcome ? outcome.comment : undefined);
      }
    }
  }

  private publish(changes: Change[]): void {
    for (const name of new Set(changes.map(nameOf))) this.options.cache.publish(name);
  }

  private takeCaller(key: string): Deferred<Comment | undefined> | undefined {
    const caller = this.callers.get(key);
    this.callers.delete(key);
    return caller;
  }
}

/** A key need only differ from this user's others, and React Native has no `crypto`. */
function newKey(): string {
  return [Date.now(), Math.random() * 2 ** 53].map((part) => Math.floor(part).toString(36)).join("-");
}
