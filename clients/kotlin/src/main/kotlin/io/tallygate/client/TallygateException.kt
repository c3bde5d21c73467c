package io.tallygate.client

import java.net.HttpURLConnection.HTTP_CLIENT_TIMEOUT
import java.net.HttpURLConnection.HTTP_INTERNAL_ERROR
import java.net.HttpURLConnection.HTTP_UNAUTHORIZED
import kotlin.time.Duration

/**
 * @property status the HTTP status, or 0 if no reply came
 * @property retryAfter how long the server asked to be left alone, or zero
 */
public class TallygateException(
    public val code: ErrorCode,
    message: String,
    public val status: Int = 0,
    public val retryAfter: Duration = Duration.ZERO,
    cause: Throwable? = null,
) : RuntimeException(message, cause) {
    /**
     * Whether the same request may succeed later. A write that failed so may also have been
     * applied.
     */
    public val retryable: Boolean
        get() =
            code in setOf(ErrorCode.NETWORK, ErrorCode.NO_TOKEN, ErrorCode.WRONG_USER) ||
                status == HTTP_UNAUTHORIZED ||
                asksToRetry(status)
}

/**
 * A change that was refused or, with no change, a fault that keeps the queue from being sent or
 * saved.
 */
public data class Failure(val error: TallygateException, val change: Change? = null)

internal fun Throwable.withCode(code: ErrorCode) =
    TallygateException(code, toString(), cause = this)

internal fun closedException() = TallygateException(ErrorCode.CLOSED, "The client is closed.")

private const val HTTP_TOO_MANY_REQUESTS = 429

internal fun asksToRetry(status: Int) =
    status == HTTP_CLIENT_TIMEOUT ||
        status == HTTP_TOO_MANY_REQUESTS ||
        status >= HTTP_INTERNAL_ERROR
