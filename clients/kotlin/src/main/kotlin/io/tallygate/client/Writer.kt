package io.tallygate.client

import java.util.UUID
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.isActive

/** Takes a change from the user's tap to its final answer, and shows each step on the screen. */
internal class Writer(private val parts: Parts) : Sender.Listener {
    /** By the key of the change. Those from before a restart have no caller. */
    private val writes = HashMap<String, CompletableDeferred<Unit>>()
    private val comments = HashMap<String, CompletableDeferred<Comment>>()
    private val sender = Sender(parts.scope, parts.http, parts.clock, parts.outbox, this)

    fun write(target: TargetId, action: Action): Deferred<Unit> = enqueue(target, action, writes)

    fun post(target: TargetId, action: Action.PostComment): Deferred<Comment> =
        enqueue(target, action, comments)

    fun showAndSend(changes: List<Change>) {
        publish(changes)
        sender.wake()
    }

    fun hurry() = sender.hurry()

    /** The changes stay in the outbox, for this user's next client. */
    fun close() {
        (writes.values + comments.values).forEach { it.completeExceptionally(closedException()) }
    }

    override fun onFinal(outcomes: List<Outcome>) {
        for (outcome in outcomes) {
            parts.outbox.remove(outcome.change)
            val needsRead =
                outcome !is Outcome.Applied ||
                    parts.cache.acceptWrite(outcome.change, outcome.target)
            if (needsRead) parts.feeds.readIfWatched(outcome.change.target)
        }
        // The reply to a repeated batch already counts all of its changes, so none is shown before
        // all are out.
        publish(outcomes.map { it.change })
        outcomes.forEach(::answer)
    }

    override fun onBlocked(error: TallygateException) = parts.report(Failure(error))

    private fun <T> enqueue(
        target: TargetId,
        action: Action,
        callers: MutableMap<String, CompletableDeferred<T>>,
    ): Deferred<T> {
        val change =
            Change(
                target,
                action,
                UUID.randomUUID().toString(),
                parts.clock.stamp(),
                !parts.clock.known,
            )
        val replaced =
            try {
                if (!parts.scope.isActive) throw closedException()
                checkAction(action)
                parts.outbox.add(change)
            } catch (e: TallygateException) {
                parts.report(Failure(e, change))
                return CompletableDeferred<T>().apply { completeExceptionally(e) }
            }
        // A replaced tap shares the fate of its successor, and so its result.
        val caller =
            replaced.mapNotNull { callers.remove(it.key) }.find { it.isActive }
                ?: CompletableDeferred()
        callers[change.key] = caller
        showAndSend(listOf(change))
        return caller
    }

    private fun answer(outcome: Outcome) {
        val key = outcome.change.key
        when (outcome) {
            is Outcome.Applied -> writes.remove(key)?.complete(Unit)
            is Outcome.Posted -> comments.remove(key)?.complete(outcome.comment)
            is Outcome.Failed -> {
                (writes.remove(key) ?: comments.remove(key))?.completeExceptionally(outcome.error)
                parts.report(Failure(outcome.error, outcome.change))
            }
        }
    }

    private fun publish(changes: List<Change>) =
        changes.map { it.target }.distinct().forEach(parts.cache::publish)
}
