package io.tallygate.client

/**
 * Why something failed. In lower case, most of these are the `code`s that the gateway's manual
 * explains.
 */
public enum class ErrorCode {
    BODY_TOO_LARGE,
    BODY_TOO_SLOW,
    FORBIDDEN,
    HEADERS_TOO_LARGE,
    INSUFFICIENT,
    INTERNAL_ERROR,
    INVALID_CURSOR,
    INVALID_ENCODING,
    INVALID_FIELD,
    INVALID_HEADER,
    INVALID_ID,
    INVALID_JSON,
    INVALID_PARAMETER,
    INVALID_TIME,
    KEY_REUSED,
    MALFORMED_HTTP,
    MISSING_KEY,
    MISSING_USER,
    NO_HISTORY,
    NOT_TOP,
    NOT_TRENDING,
    OUT_OF_RANGE,
    OVER_USER_LIMIT,
    OWN_TARGET,
    RATE_LIMITED,
    REFUSED,
    TAP_TOO_OLD,
    TARGET_DELETED,
    TARGET_LOCKED,
    TOO_MANY_CHANGES,
    TOO_MANY_IDS,
    UNAUTHORIZED,
    UNAVAILABLE,
    UNKNOWN_COMMENT,
    UNKNOWN_COUNTER,
    UNKNOWN_FIELD,
    UNKNOWN_ROUTE,
    UNKNOWN_TARGET,
    UNKNOWN_TYPE,
    URI_TOO_LONG,
    USER_BANNED,
    WRONG_KIND,

    /** The client is closed. */
    CLOSED,

    /** No reply came from the gateway. */
    NETWORK,

    /** The app's `getToken` failed, or did not return. */
    NO_TOKEN,

    /** Too many changes are waiting to be sent. */
    QUEUE_FULL,

    /** The queue could not be read or saved. */
    STORAGE,

    /** The app's `getToken` returned another user's token. */
    WRONG_USER,

    /** A code of a newer gateway. */
    OTHER,
}
