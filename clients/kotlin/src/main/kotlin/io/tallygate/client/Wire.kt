// The bodies that only the client sees.

package io.tallygate.client

import kotlin.time.Duration.Companion.seconds
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.Json

/** A newer gateway may send fields that this client does not know. */
internal val json = Json { ignoreUnknownKeys = true }

@Serializable
internal class Problem(
    val status: Int,
    val code: String,
    val detail: String,
    val retryAfterSeconds: Long = 0,
) {
    fun toException(): TallygateException {
        val known = ErrorCode.entries.find { it.name.equals(code, ignoreCase = true) }
        return TallygateException(
            known ?: ErrorCode.OTHER,
            detail,
            status,
            retryAfterSeconds.seconds,
        )
    }
}

/**
 * A target or, in a feed, the problem in its place. [mine] is null without a user, and during a
 * fault.
 */
@Serializable
internal class TargetReply(
    val type: String,
    val id: String,
    val counts: Map<String, Long> = emptyMap(),
    val mine: Set<String>? = null,
    val degraded: Boolean = false,
    val problem: Problem? = null,
) {
    val target
        get() = TargetId(type, id)
}

@Serializable internal class Batch(val changes: List<BatchedChange>)

@Serializable
internal data class BatchedChange(
    val op: String,
    val type: String,
    val id: String,
    val counter: String,
    val at: Long? = null,
    val delta: Long? = null,
    val key: String? = null,
)

@Serializable internal class BatchReply(val results: List<BatchResult>)

@Serializable
internal class BatchResult(val target: TargetReply? = null, val problem: Problem? = null)

@Serializable internal class CommentBody(val text: String, val parent: String? = null)
