import type { Problem, TallygateError } from "./errors.js";

export interface User {
  /** The id that the gateway knows this user by. */
  id: string;
  /**
   * Returns the user's JWT. With `fresh`, the last one was refused, so do not take it from a cache.
   * Only a gateway that runs as `dev` works without a token.
   */
  getToken?: (fresh: boolean) => string | Promise<string>;
  /** The claim that holds the id, if the gateway's `jwt.userClaim` is not `sub`. */
  claim?: string;
}

export type Counts = Readonly<Record<string, number>>;

/** A target as the screen should show it: the gateway's last answer, plus the changes still queued. */
export interface TargetState {
  readonly counts: Counts;
  /** The user's own reactions. */
  readonly mine: readonly string[];
  /** Whether the gateway has answered. Until then, `counts` and `mine` show only queued changes. */
  readonly loaded: boolean;
  /** Whether a change to this target is still queued. */
  readonly pending: boolean;
  readonly pendingComments: readonly QueuedComment[];
  /** Why the last read failed, such as `target_deleted` or `network`. */
  readonly error: TallygateError | undefined;
}

export interface TargetId {
  readonly type: string;
  readonly id: string;
}

export type Action =
  | { op: "react" | "unreact"; counter: string }
  | { op: "add"; counter: string; delta: number }
  | { op: "comment"; text: string; parent?: string | undefined };

/** A write that the gateway has not acknowledged yet. This is also how it is stored. */
export type Change = TargetId &
  Action & {
    /** Identifies the change in the queue, and is its idempotency key. */
    key: string;
    /** When it was made, in milliseconds since 1970. */
    at: number;
    /** Whether `at` is by the device's clock, because the gateway's was not known yet. */
    deviceTime: boolean;
    /** When an increment was first sent, by the gateway's clock. */
    firstSentAt?: number;
  };

export type QueuedComment = Extract<Change, { op: "comment" }>;

export interface Comment {
  id: string;
  /** Null once the comment is deleted, as is `text`. */
  user: string | null;
  text: string | null;
  parent: string | null;
  at: string;
  editedAt?: string;
  replies: number;
  /** The comment's own counts, if its counter has the option `likes`. */
  counts?: Counts;
  mine?: string[] | null;
}

export interface UserComment extends Comment {
  /** The id of the target that the comment is on. */
  target: string;
}

export interface PageOptions {
  limit?: number | undefined;
  /** The `next` of the page before. */
  cursor?: string | null | undefined;
}

export interface Page<T> {
  items: T[];
  /** Null on the last page. */
  next: string | null;
}

export interface Reactor {
  user: string;
  at: string;
}

export interface Reaction {
  /** The id of the target. */
  id: string;
  at: string;
}

export interface RankingOptions {
  limit?: number | undefined;
  tag?: string | undefined;
}

export interface Ranked {
  id: string;
  count: number;
}

export interface DailyGain {
  /** Such as `2030-01-31`. */
  day: string;
  count: number;
}

/** A target as the gateway sends it. */
export interface TargetReply extends TargetId {
  counts: Counts;
  mine?: string[] | null;
  degraded?: boolean;
}

export type FeedEntry = TargetReply | (TargetId & { problem: Problem });

/** Names a target in a feed's query, and in the client's own maps. */
export function nameOf({ type, id }: TargetId): string {
  return `${type}/${id}`;
}
