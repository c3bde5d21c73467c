// Reads travel in feeds and writes in batches, which one malformed or huge item could fail as a whole.
// So the client applies the gateway's rules before it accepts one.

import { type ErrorCode, TallygateError } from "./errors.js";
import type { Action, TargetId } from "./model.js";

const NAME = /^[A-Za-z][\w-]{0,63}$/;
const MAX_ID_BYTES = 200;
const MAX_COMMENT_LENGTH = 10_000;

export function checkTarget({ type, id }: TargetId): void {
  check(NAME.test(type), "unknown_type", "A type is a letter and up to 63 letters, digits, _ or -.");
  checkId(id);
}

export function checkId(id: string): void {
  check(
    typeof id === "string" && !/^\.{0,2}$|[\p{Cc}\p{Cs}]/u.test(id) && utf8Length(id) <= MAX_ID_BYTES,
    "invalid_id",
    "An id is a string of 1 to 200 bytes of UTF-8 without control characters, and is not . or ..",
  );
}

export function checkAction(action: Action): void {
  if (action.op === "comment") {
    const length = [...action.text].length;
    check(
      length > 0 && length <= MAX_COMMENT_LENGTH,
      "invalid_field",
      "A comment has 1 to 10,000 characters.",
    );
  } else {
    check(
      NAME.test(action.counter),
      "unknown_counter",
      "A counter is a letter and up to 63 letters, digits, _ or -.",
    );
    check(
      action.op !== "add" || Number.isSafeInteger(action.delta),
      "invalid_field",
      "A delta is an integer.",
    );
  }
}

/** Not every React Native has `TextEncoder`. */
function utf8Length(text: string): number {
  return encodeURIComponent(text).replace(/%../g, "_").length;
}

function check(holds: boolean, code: ErrorCode, rule: string): void {
  if (!holds) throw new TallygateError(code, rule);
}
