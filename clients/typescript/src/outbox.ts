import { TallygateError, wrap } from "./errors.js";
import { type Change, nameOf } from "./model.js";
import type { QueueStorage } from "./storage.js";

export interface OutboxOptions {
  storage: QueueStorage;
  storageKey: string;
  capacity: number;
  /** Called with the changes that turn up in the storage, once they are in the queue. */
  onRestored(changes: Change[]): void;
  onError(error: TallygateError): void;
}

/**
 * The queue of one user's unacknowledged changes, oldest first, with a copy in the storage.
 *
 * Two tabs may share that copy. So a save first takes over the changes that it finds there and has not
 * seen before. Both tabs may then send a change, which is harmless.
 */
export class Outbox {
  changes: readonly Change[] = [];
  /** The keys that were in the storage after the last save. */
  private storedKeys = new Set<string>();
  private lastSave = Promise.resolve();
  private saveIsQueued = false;

  constructor(private readonly options: OutboxOptions) {}

  /** Returns the earlier taps that this change replaces. */
  add(change: Change): Change[] {
    const replaced = this.changes.filter((queued) => isSameButton(queued, change));
    if (replaced.length === 0 && this.changes.length >= this.options.capacity) {
      throw new TallygateError("queue_full", `${this.changes.length} changes are waiting to be sent.`);
    }
    this.changes = [...this.changes.filter((queued) => !replaced.includes(queued)), change];
    void this.syncWithStorage();
    return replaced;
  }

  remove(change: Change): void {
    this.changes = this.changes.filter((queued) => queued !== change);
    void this.syncWithStorage();
  }

  /** Saves run one at a time, and all the calls that arrive during one share the next. Never rejects. */
  syncWithStorage(): Promise<void> {
    if (!this.saveIsQueued) {
      this.saveIsQueued = true;
      this.lastSave = this.lastSave
        .then(() => this.mergeAndWrite())
        .catch((cause) => this.options.onError(wrap("storage", cause)));
    }
    return this.lastSave;
  }

  private async mergeAndWrite(): Promise<void> {
    const { storage, storageKey } = this.options;
    this.saveIsQueued = false;
    const before = (await storage.getItem(storageKey)) ?? "[]";
    this.restore(this.parse(before));
    const changes = this.changes;
    const after = JSON.stringify(changes);
    // If the write fails, the storage still has the old keys.
    for (const { key } of changes) this.storedKeys.add(key);
    if (after !== before) await storage.setItem(storageKey, after);
    this.storedKeys = new Set(changes.map(({ key }) => key));
  }

  private restore(stored: Change[]): void {
    const unseen = stored.filter(({ key }) => !this.storedKeys.has(key));
    if (unseen.length > 0) {
      // Another tab's changes may be newer than this one's.
      this.changes =
        this.changes.length > 0 ? [...unseen, ...this.changes].sort((a, b) => a.at - b.at) : unseen;
      this.options.onRestored(unseen);
    }
  }

  /** A copy that cannot be read is reported and then overwritten, or no later change could be saved. */
  private parse(text: string): Change[] {
    try {
      return (JSON.parse(text) as Change[]).filter((change) => change.key);
    } catch (cause) {
      this.options.onError(wrap("storage", cause));
      return [];
    }
  }
}

function isTap(change: Change): change is Change & { op: "react" | "unreact"; counter: string } {
  return change.op === "react" || change.op === "unreact";
}

function isSameButton(a: Change, b: Change): boolean {
  return isTap(a) && isTap(b) && a.counter === b.counter && nameOf(a) === nameOf(b);
}
