import { callApp } from "./async.js";
import { errorOf, type TallygateError } from "./errors.js";
import {
  type Change,
  type Counts,
  type FeedEntry,
  nameOf,
  type TargetReply,
  type TargetState,
} from "./model.js";
import { type Groups, predict, type Snapshot } from "./optimistic.js";

const MAX_TARGETS = 1000;
/** For this long after a write, a live event may still be from before it. */
const LIVE_LAG_MS = 3000;
/** The same for an answer that is degraded, or that a CDN may have cached. */
const STALE_LAG_MS = 30_000;

export type Listener = (state: TargetState) => void;

interface Entry {
  /** What the gateway last said. */
  counts?: Counts | undefined;
  mine?: readonly string[];
  error?: TallygateError | undefined;
  /** The sequence number of the last read or write that was accepted. */
  answered: number;
  /** The sequence number of the last live event that was accepted. */
  streamed: number;
  /** When a write was last acknowledged, by the device's clock. */
  writtenAt: number;
  state?: TargetState;
  listeners: Set<Listener>;
}

/**
 * Holds what the gateway last said of each target, and shows it with the queued changes on top. So a tap
 * shows as soon as it is queued, and rolls back when it leaves the queue unapplied.
 *
 * Replies arrive in any order and carry no version. So an answer is accepted only if it cannot be older
 * than the user's last write, and cannot already include a change that is still queued.
 */
export class TargetCache {
  private readonly entries = new Map<string, Entry>();
  private sequence = 0;

  constructor(
    private readonly queued: () => readonly Change[],
    private readonly groups: Groups,
  ) {}

  /** Returns the same object for as long as nothing changes. */
  state(name: string): TargetState {
    const entry = this.entry(name);
    entry.state ??= this.compute(name, entry);
    return entry.state;
  }

  /** Returns a function that removes the listener. */
  listen(name: string, listener: Listener): () => void {
    const { listeners } = this.entry(name);
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  isWatched(name: string): boolean {
    return Boolean(this.entries.get(name)?.listeners.size);
  }

  /** A read takes its number when it starts, and a write or an event when it arrives. */
  nextSequence(): number {
    return ++this.sequence;
  }

  /** The caller publishes the target, once the change has left the queue. */
  acceptWrite(change: Change, reply: TargetReply): void {
    const entry = this.entry(nameOf(change));
    // During a fault, the gateway may not know the user's reactions, and its counts may lack this change.
    const predicted = predict(snapshotOf(entry), change, this.groups);
    entry.counts = reply.mine === null && entry.counts ? predicted.counts : reply.counts;
    entry.mine = reply.mine ?? predicted.mine;
    entry.error = undefined;
    entry.answered = this.nextSequence();
    entry.writtenAt = Date.now();
  }

  /** Returns false if the target should be read again. */
  acceptRead(item: FeedEntry, sequence: number): boolean {
    const name = nameOf(item);
    if ("problem" in item) return this.acceptError(name, errorOf(item.problem), sequence);
    const entry = this.entry(name);
    if (sequence < entry.answered) return true;
    // A reply without `mine` is to an anonymous read, which may be cached.
    const ambiguous =
      entry.counts && entry.mine && this.isAmbiguous(name, item.degraded || !item.mine ? STALE_LAG_MS : 0);
    if (!ambiguous) {
      // The stream would not repeat an event that this read overwrote.
      if (sequence > entry.streamed || !entry.counts) entry.counts = item.counts;
      entry.mine = item.mine ?? entry.mine ?? [];
      entry.answered = sequence;
    }
    entry.error = undefined;
    this.publish(name);
    return !ambiguous && item.mine !== null;
  }

  /** Returns false if the target should be read instead. */
  acceptEvent(item: FeedEntry): boolean {
    const name = nameOf(item);
    if ("problem" in item) return this.acceptError(name, errorOf(item.problem), this.nextSequence());
    const entry = this.entry(name);
    if (this.isAmbiguous(name, item.degraded ? STALE_LAG_MS : LIVE_LAG_MS)) {
      return JSON.stringify(item.counts) === JSON.stringify(entry.counts);
    }
    entry.counts = item.counts;
    entry.error = undefined;
    entry.streamed = this.nextSequence();
    this.publish(name);
    return entry.mine !== undefined;
  }

  /** Returns false if the target should be read again. Its last counts stay, unless it is gone. */
  acceptError(name: string, error: TallygateError, sequence: number): boolean {
    const entry = this.entry(name);
    if (sequence < entry.answered) return true;
    if (!error.retryable && (error.status === 404 || error.status === 410)) {
      entry.counts = undefined;
      entry.answered = sequence;
    }
    entry.error = error;
    this.publish(name);
    return !error.retryable;
  }

  /** Tells the target's listeners of its state, if that has changed. */
  publish(name: string): void {
    const entry = this.entries.get(name);
    if (!entry) return;
    const state = this.compute(name, entry);
    if (JSON.stringify(state) === JSON.stringify(entry.state)) return;
    entry.state = state;
    // A listener may tap, and so outdate the state for those after it.
    for (const listener of [...entry.listeners]) callApp(() => listener(this.state(name)));
  }

  private isAmbiguous(name: string, lagMs: number): boolean {
    const sinceWrite = Math.abs(Date.now() - this.entry(name).writtenAt);
    return sinceWrite < lagMs || this.changesTo(name).some(({ op }) => op !== "comment");
  }

  private compute(name: string, entry: Entry): TargetState {
    const changes = this.changesTo(name);
    const { counts, mine } = changes.reduce(
      (state, change) => predict(state, change, this.groups),
      snapshotOf(entry),
    );
    return {
      counts,
      mine: [...mine].sort(),
      loaded: Boolean(entry.counts && entry.mine),
      pending: changes.length > 0,
      pendingComments: changes.filter((change) => change.op === "comment"),
      error: entry.error,
    };
  }

  private changesTo(name: string): Change[] {
    return this.queued().filter((change) => nameOf(change) === name);
  }

  private entry(name: string): Entry {
    let entry = this.entries.get(name);
    if (!entry) {
      this.evict();
      entry = { answered: 0, streamed: 0, writtenAt: 0, listeners: new Set() };
      this.entries.set(name, entry);
    }
    return entry;
  }

  /** Forgets the oldest targets that nobody watches or is changing. */
  private evict(): void {
    for (const [name, { listeners, state }] of this.entries) {
      if (this.entries.size < MAX_TARGETS) return;
      if (listeners.size === 0 && !state?.pending) this.entries.delete(name);
    }
  }
}

function snapshotOf({ counts, mine }: Entry): Snapshot {
  return counts ? { counts, mine: mine ?? [] } : { counts: {}, mine: [] };
}
