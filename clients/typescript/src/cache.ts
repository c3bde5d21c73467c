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
import { countersOf, type Groups, predict, type Snapshot } from "./optimistic.js";

const MAX_TARGETS = 1000;
/** For this long after a write, a live event may still be from before it. */
const LIVE_LAG_MS = 3000;
/** The same for an answer that is degraded, or that a CDN may have cached. */
const STALE_LAG_MS = 30_000;

export type Listener = (state: TargetState) => void;

interface Entry {
  /** What the gateway last said. */
  counts?: Counts | undefined;
  mine?: readonly string[] | undefined;
  error?: TallygateError | undefined;
  /** The sequence number of the last read or write that was accepted. */
  answered: number;
  /** The sequence number of the last live event that was accepted. */
  streamed: number;
  /** When a write was last acknowledged, by `performance.now`. */
  writtenAt: number;
  /** Whether an answer came while a write was queued. The write's reply may then be the older one. */
  raced?: boolean;
  state?: TargetState;
  listeners: Set<Listener>;
}

/**
 * Holds what the gateway last said of each target, and shows it with the queued changes on top. So a tap
 * shows as soon as it is queued, and rolls back when it leaves the queue unapplied.
 *
 * Replies arrive in any order and carry no version. So an answer is ignored if it may be older than the
 * user's last write, and a count is ignored if it may already include a change that is still queued.
 * Each `accept` method returns whether the target needs to be read again.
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
  acceptWrite(change: Change, reply: TargetReply): boolean {
    const entry = this.entry(nameOf(change));
    // During a fault, the gateway may not know the user's reactions, and its counts may lack this change.
    const predicted = predict(snapshotOf(entry), change, this.groups);
    entry.counts = reply.mine === null && entry.counts ? predicted.counts : reply.counts;
    entry.mine = reply.mine ?? predicted.mine;
    entry.error = undefined;
    entry.answered = this.nextSequence();
    entry.writtenAt = performance.now();
    const { raced = false } = entry;
    entry.raced = false;
    return raced;
  }

  acceptRead(item: FeedEntry, sequence: number): boolean {
    const name = nameOf(item);
    if ("problem" in item) return this.acceptError(name, errorOf(item.problem), sequence);
    const entry = this.entry(name);
    if (sequence < entry.answered) return false;
    // A reply without `mine` is to an anonymous read, which may be cached.
    const stale = entry.counts && (item.degraded || !item.mine) && wasWritten(entry, STALE_LAG_MS);
    if (!stale) {
      // The stream would not repeat an event that this read overwrote.
      const counts = (sequence < entry.streamed && entry.counts) || item.counts;
      this.update(name, counts, item.mine ?? entry.mine ?? []);
      entry.answered = sequence;
    }
    entry.error = undefined;
    this.publish(name);
    return stale || item.mine === null;
  }

  acceptEvent(item: FeedEntry): boolean {
    const name = nameOf(item);
    if ("problem" in item) return this.acceptError(name, errorOf(item.problem), this.nextSequence());
    const entry = this.entry(name);
    if (wasWritten(entry, item.degraded ? STALE_LAG_MS : LIVE_LAG_MS)) {
      return JSON.stringify(item.counts) !== JSON.stringify(entry.counts);
    }
    this.update(name, item.counts, entry.mine);
    entry.error = undefined;
    entry.streamed = this.nextSequence();
    this.publish(name);
    return !entry.mine;
  }

  /** The target's last counts stay, unless it is gone. */
  acceptError(name: string, error: TallygateError, sequence: number): boolean {
    const entry = this.entry(name);
    if (sequence < entry.answered) return false;
    if (error.code === "unknown_target" || error.code === "target_deleted") {
      entry.counts = undefined;
      entry.answered = sequence;
    }
    entry.error = error;
    this.publish(name);
    return error.retryable;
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

  /** Takes an answer, except for the counters that a queued change touches. */
  private update(name: string, counts: Counts, mine: Entry["mine"]): void {
    const entry = this.entry(name);
    const touched = this.changesTo(name).flatMap((change) => countersOf(change, this.groups));
    const isKept = (counter: string) => Boolean(entry.counts && entry.mine) && touched.includes(counter);
    const kept = Object.entries(entry.counts ?? {}).filter(([counter]) => isKept(counter));
    entry.raced = touched.length > 0;
    entry.mine = mine && [
      ...mine.filter((counter) => !isKept(counter)),
      ...(entry.mine ?? []).filter(isKept),
    ];
    entry.counts = { ...counts, ...Object.fromEntries(kept) };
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
      entry = { answered: 0, streamed: 0, writtenAt: -Infinity, listeners: new Set() };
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

function wasWritten(entry: Entry, withinMs: number): boolean {
  return performance.now() - entry.writtenAt < withinMs;
}

function snapshotOf({ counts, mine }: Entry): Snapshot {
  return counts ? { counts, mine: mine ?? [] } : { counts: {}, mine: [] };
}
