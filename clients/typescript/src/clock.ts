/** `Date` is cut to whole seconds, and a server may reuse it for another second. */
const DATE_LAG_MS = 2000;

/** If the device's clock gains or loses this much on the monotonic one, it was set or the device slept. */
const JUMP_MS = 5000;

/** Tells the gateway's time, by the `Date` of its replies. The device's clock may be days off. */
export class ServerClock {
  /** Whether the gateway has replied yet. */
  known = false;
  /** What to add to the device's time. */
  offset = 0;
  private lastStamp = 0;
  private startedAt = Date.now() - performance.now();

  now(): number {
    return Date.now() + this.offset;
  }

  /** Dates a change. A removal wins a tie at the gateway, so no two changes get the same time. */
  stamp(): number {
    this.forgetAfterJump();
    this.lastStamp = Math.max(this.now(), this.lastStamp + 1);
    return this.lastStamp;
  }

  /** The offset changes only if the reply contradicts it, so a correct clock keeps its precision. */
  observe(dateHeader: string | null, sentAt: number): void {
    this.forgetAfterJump();
    const date = Date.parse(dateHeader ?? "");
    const lowest = date - Date.now();
    const highest = date + DATE_LAG_MS - sentAt;
    if (this.offset < lowest || this.offset > highest) {
      this.offset = lowest + 500;
      this.lastStamp = Math.min(this.lastStamp, date + DATE_LAG_MS);
    }
    this.known = true;
  }

  private forgetAfterJump(): void {
    const startedAt = Date.now() - performance.now();
    if (Math.abs(startedAt - this.startedAt) > JUMP_MS) {
      this.startedAt = startedAt;
      this.known = false;
      this.offset = 0;
      this.lastStamp = 0;
    }
  }
}
