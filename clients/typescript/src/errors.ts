/** The causes that the gateway reports. Its manual explains each one. */
export type GatewayErrorCode =
  | "body_too_large"
  | "body_too_slow"
  | "forbidden"
  | "headers_too_large"
  | "insufficient"
  | "internal_error"
  | "invalid_cursor"
  | "invalid_encoding"
  | "invalid_field"
  | "invalid_header"
  | "invalid_id"
  | "invalid_json"
  | "invalid_parameter"
  | "invalid_time"
  | "key_reused"
  | "malformed_http"
  | "missing_key"
  | "missing_user"
  | "no_history"
  | "not_top"
  | "not_trending"
  | "out_of_range"
  | "over_user_limit"
  | "own_target"
  | "rate_limited"
  | "refused"
  | "tap_too_old"
  | "target_deleted"
  | "target_locked"
  | "too_many_changes"
  | "too_many_ids"
  | "unauthorized"
  | "unavailable"
  | "unknown_comment"
  | "unknown_counter"
  | "unknown_field"
  | "unknown_route"
  | "unknown_target"
  | "unknown_type"
  | "uri_too_long"
  | "user_banned"
  | "wrong_kind";

/** The causes that the client finds itself. Its README explains each one. */
export type ClientErrorCode = "closed" | "network" | "no_token" | "queue_full" | "storage" | "wrong_user";

/** A newer gateway may report a code that is not listed here. */
export type ErrorCode = GatewayErrorCode | ClientErrorCode;

export class TallygateError extends Error {
  override readonly name = "TallygateError";

  /**
   * @param status the HTTP status, or 0 if no reply came
   * @param retryAfterSeconds how long the server asked to be left alone, or 0
   */
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly status = 0,
    readonly retryAfterSeconds = 0,
  ) {
    super(message);
  }

  /** Whether the same request may succeed later. A write that failed so may also have been applied. */
  get retryable(): boolean {
    return (
      ["network", "no_token", "wrong_user"].includes(this.code) ||
      [401, 408, 429].includes(this.status) ||
      this.status >= 500
    );
  }
}

/** The body of an error reply. */
export interface Problem {
  code: ErrorCode;
  detail: string;
  status: number;
  retryAfterSeconds?: number;
}

export function errorOf({ code, detail, status, retryAfterSeconds }: Problem): TallygateError {
  return new TallygateError(code, detail, status, retryAfterSeconds);
}

/** Gives a code to whatever was thrown, unless it has one. */
export function wrap(code: ClientErrorCode, cause: unknown): TallygateError {
  return cause instanceof TallygateError
    ? cause
    : Object.assign(new TallygateError(code, String(cause)), { cause });
}
