package io.tallygate.client

import kotlin.time.Instant
import kotlinx.serialization.Serializable

/**
 * @property id the id that the gateway knows this user by
 * @property claim the token's claim that holds the id, if the gateway's `jwt.userClaim` is not
 *   `sub`
 * @property getToken returns the user's JWT. With `fresh`, the last one was refused, so do not take
 *   it from a cache. Only a gateway that runs as `dev` works without a token.
 */
public class User(
    public val id: String,
    public val claim: String = "sub",
    public val getToken: (suspend (fresh: Boolean) -> String)? = null,
)

@Serializable
public data class TargetId(val type: String, val id: String) {
    /** This is also how a feed's query names the target. */
    override fun toString(): String = "$type/$id"
}

/**
 * A target as the screen should show it: the gateway's last answer, plus the changes still queued.
 *
 * @property mine the user's own reactions
 * @property loaded whether the gateway has answered. Until then, only queued changes show.
 * @property pending whether a change to this target is still queued
 * @property error why the last read failed, such as [ErrorCode.TARGET_DELETED]
 */
public data class TargetState(
    val counts: Map<String, Long> = emptyMap(),
    val mine: Set<String> = emptySet(),
    val loaded: Boolean = false,
    val pending: Boolean = false,
    val pendingComments: List<Action.PostComment> = emptyList(),
    val error: TallygateException? = null,
) {
    public fun count(counter: String): Long = counts[counter] ?: 0
}

/**
 * @property user null once the comment is deleted, as is [text]
 * @property counts the comment's own counts, if its counter has the option `likes`
 * @property target the id of the target that the comment is on, given only in a user's own list
 */
@Serializable
public data class Comment(
    val id: String,
    val user: String?,
    val text: String?,
    val parent: String?,
    val at: Instant,
    val replies: Long,
    val editedAt: Instant? = null,
    val counts: Map<String, Long>? = null,
    val mine: Set<String>? = null,
    val target: String? = null,
)

public enum class CommentOrder {
    NEWEST,
    MOST_LIKED,
}

/** @property next the cursor of the following page, or null on the last one */
@Serializable public data class Page<T>(val items: List<T>, val next: String? = null)

@Serializable public data class Reactor(val user: String, val at: Instant)

/** @property id the id of the target */
@Serializable public data class Reaction(val id: String, val at: Instant)

@Serializable public data class Ranked(val id: String, val count: Long)

/** @property day such as `2030-01-31` */
@Serializable public data class DailyGain(val day: String, val count: Long)
