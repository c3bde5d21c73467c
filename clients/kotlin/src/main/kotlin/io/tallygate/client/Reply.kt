package io.tallygate.client

import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import okhttp3.Headers

/** A response that has been read to its end. */
internal class Reply(
    val status: Int,
    val isSuccessful: Boolean,
    val headers: Headers,
    val body: String,
) {
    /**
     * A reply that holds no problem comes from a proxy, and says nothing about the request itself.
     */
    fun toException(): TallygateException {
        val problem = runCatching { json.decodeFromString<Problem>(body) }.getOrNull()
        return problem?.takeIf { it.status == status }?.toException()
            ?: TallygateException(
                ErrorCode.NETWORK,
                "A proxy answered $status.",
                status,
                retryAfter(),
            )
    }

    private fun retryAfter(): Duration {
        val until = headers.getDate("Retry-After")
        val now = headers.getDate("Date")
        val wait =
            if (until != null && now != null) (until.time - now.time).milliseconds
            else headers["Retry-After"]?.toLongOrNull()?.seconds
        return maxOf(wait ?: Duration.ZERO, Duration.ZERO)
    }
}
