package io.tallygate.client

import kotlinx.coroutines.Deferred
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow

/**
 * A thing that is counted, such as a post. It holds no state itself, so it is cheap to make again.
 *
 * A write shows in [state] at once and is queued. Its result completes when the gateway has applied
 * or refused it, which may take as long as the device is offline. You need not await it, and
 * cancelling it does not take the write back.
 */
public class Target internal constructor(private val target: TargetId, private val parts: Parts) {
    public val type: String
        get() = target.type

    public val id: String
        get() = target.id

    public val state: TargetState
        get() = parts.scope.locked { parts.cache.state(target) }

    /**
     * Reads the target, and emits its state now and at each change. The targets of all the
     * collectors that start together are read in one call.
     *
     * @param live whether to also follow other users' changes to the counts
     */
    public fun states(live: Boolean = false): Flow<TargetState> = flow {
        val states =
            parts.scope.locked {
                if (live) parts.live.follow(target)
                parts.feeds.read(target)
                parts.cache.watch(target)
            }
        try {
            emitAll(states)
        } finally {
            parts.scope.locked {
                if (live) parts.live.unfollow(target)
                parts.cache.unwatch(target)
            }
        }
    }

    /** Reads the target once. Loads that start together share one call. */
    public suspend fun load(): TargetState {
        val state = parts.scope.call { parts.feeds.read(target).await() }
        return state.error?.let { throw it } ?: state
    }

    public fun react(counter: String): Deferred<Unit> = write(Action.Tap(counter, on = true))

    public fun unreact(counter: String): Deferred<Unit> = write(Action.Tap(counter, on = false))

    /** Sets the reaction if [state] does not show it, and clears it otherwise. */
    public fun toggle(counter: String): Deferred<Unit> =
        parts.scope.locked { write(Action.Tap(counter, on = counter !in state.mine)) }

    /** Adds to a tally. Only a service may add another amount than 1. */
    public fun add(counter: String, delta: Long = 1): Deferred<Unit> =
        write(Action.Add(counter, delta))

    /** Until the gateway has the comment, it is in [TargetState.pendingComments]. */
    public fun comment(text: String, parent: String? = null): Deferred<Comment> =
        parts.scope.locked { parts.writer.post(target, Action.PostComment(text, parent)) }

    /** Lists the top-level comments. */
    public suspend fun comments(
        order: CommentOrder = CommentOrder.NEWEST,
        limit: Int? = null,
        cursor: String? = null,
    ): Page<Comment> {
        val byLikes = "order" to "top".takeIf { order == CommentOrder.MOST_LIKED }
        return decode(send(ApiCall(listOf("comments"), page(limit, cursor) + byLikes)))
    }

    public suspend fun getComment(comment: String): Comment =
        decode(send(ApiCall(listOf("comments", comment))))

    /** Lists a thread's replies, oldest first. */
    public suspend fun replies(
        comment: String,
        limit: Int? = null,
        cursor: String? = null,
    ): Page<Comment> =
        decode(send(ApiCall(listOf("comments", comment, "replies"), page(limit, cursor))))

    /** This is not queued, so it fails while the device is offline. */
    public suspend fun editComment(comment: String, text: String): Comment {
        val body = json.encodeToString(CommentBody(text))
        return decode(send(ApiCall(listOf("comments", comment), method = "PATCH", body = body)))
    }

    /** This is not queued, so it fails while the device is offline. */
    public suspend fun deleteComment(comment: String) {
        send(ApiCall(listOf("comments", comment), method = "DELETE"))
        parts.scope.locked { parts.feeds.readIfWatched(target) }
    }

    /** Lists who gave this reaction, newest first. */
    public suspend fun reactors(
        counter: String,
        limit: Int? = null,
        cursor: String? = null,
    ): Page<Reactor> = decode(send(ApiCall(listOf("reactions", counter), page(limit, cursor))))

    /** Returns a count's gain on each of the last days, oldest first. */
    public suspend fun history(counter: String, days: Int? = null): List<DailyGain> =
        decode<Page<DailyGain>>(
                send(ApiCall(listOf("counters", counter, "history"), listOf("days" to days)))
            )
            .items

    /** Equal targets let Compose and other UI frameworks keep a collector across renders. */
    override fun equals(other: Any?): Boolean =
        other is Target && other.target == target && other.parts === parts

    override fun hashCode(): Int = target.hashCode()

    override fun toString(): String = target.toString()

    private fun write(action: Action) = parts.scope.locked { parts.writer.write(target, action) }

    private suspend fun send(call: ApiCall): String {
        // A URL drops the segment "..", so a comment's id could otherwise name the target itself.
        call.path.forEach(::checkId)
        return parts.http.sendWithRetries(call.copy(path = listOf("targets", type, id) + call.path))
    }
}

internal fun page(limit: Int?, cursor: String?): List<Pair<String, Any?>> =
    listOf("limit" to limit, "cursor" to cursor)
