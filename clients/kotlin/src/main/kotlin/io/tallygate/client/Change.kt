package io.tallygate.client

import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable

/**
 * A write that the gateway has not acknowledged yet. This is also how it is stored.
 *
 * @property key identifies the change in the queue, and is its idempotency key
 * @property at when it was made, in milliseconds since 1970
 * @property deviceTime whether [at] is by the device's clock, because the gateway's was not known
 *   yet
 * @property firstSentAt when an increment was first sent, by the gateway's clock
 */
@Serializable
public data class Change(
    val target: TargetId,
    val action: Action,
    val key: String,
    val at: Long,
    val deviceTime: Boolean,
    val firstSentAt: Long? = null,
)

@Serializable
public sealed interface Action {
    /** Sets or clears a reaction. */
    @Serializable
    @SerialName("tap")
    public data class Tap(val counter: String, val on: Boolean) : Action

    @Serializable
    @SerialName("add")
    public data class Add(val counter: String, val delta: Long) : Action

    @Serializable
    @SerialName("comment")
    public data class PostComment(val text: String, val parent: String?) : Action
}
