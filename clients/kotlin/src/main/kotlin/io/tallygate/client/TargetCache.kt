package io.tallygate.client

import java.net.HttpURLConnection.HTTP_GONE
import java.net.HttpURLConnection.HTTP_NOT_FOUND
import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds
import kotlin.time.TimeMark
import kotlin.time.TimeSource
import kotlinx.coroutines.flow.MutableStateFlow
import kotlinx.coroutines.flow.StateFlow

private const val MAX_TARGETS = 1000

/** For this long after a write, a live event may still be from before it. */
private val LIVE_LAG = 3.seconds

/** The same for an answer that is degraded, or that a CDN may have cached. */
private val STALE_LAG = 30.seconds

/**
 * Holds what the gateway last said of each target, and shows it with the queued changes on top. So
 * a tap shows as soon as it is queued, and rolls back when it leaves the queue unapplied.
 *
 * Replies arrive in any order and carry no version. So an answer is accepted only if it cannot be
 * older than the user's last write, and cannot already include a change that is still queued.
 */
internal class TargetCache(
    private val outbox: Outbox,
    private val groups: Groups,
    private val anonymous: Boolean,
) {
    private class Entry {
        /** What the gateway last said. */
        var counts: Map<String, Long>? = null
        var mine: Set<String>? = null
        var error: TallygateException? = null

        /** The sequence number of the last read or write that was accepted. */
        var answered = 0L

        /** The sequence number of the last live event that was accepted. */
        var streamed = 0L
        var written: TimeMark? = null
        var watchers = 0
        val state = MutableStateFlow(TargetState())

        val loaded
            get() = counts != null && mine != null

        fun confirmed() =
            TargetState(counts.orEmpty(), mine.takeIf { loaded }.orEmpty(), loaded, error = error)
    }

    private val entries = LinkedHashMap<TargetId, Entry>()
    private var sequence = 0L

    fun state(target: TargetId): TargetState = entry(target).state.value

    /** The target stays in the cache until [unwatch]. */
    fun watch(target: TargetId): StateFlow<TargetState> = entry(target).apply { watchers++ }.state

    fun unwatch(target: TargetId) {
        entry(target).watchers--
    }

    fun isWatched(target: TargetId) = (entries[target]?.watchers ?: 0) > 0

    /** A read takes its number when it starts, and a write or an event when it arrives. */
    fun nextSequence() = ++sequence

    /** The caller publishes the target, once the change has left the queue. */
    fun acceptWrite(change: Change, reply: TargetReply) =
        with(entry(change.target)) {
            // During a fault, the gateway may not know the user's reactions, and its counts may
            // lack this change.
            val predicted = confirmed().after(change, groups)
            counts = if (lacksMine(reply) && counts != null) predicted.counts else reply.counts
            mine = reply.mine ?: predicted.mine
            error = null
            answered = nextSequence()
            written = TimeSource.Monotonic.markNow()
        }

    /** Returns false if the target should be read again. */
    fun acceptRead(item: TargetReply, sequence: Long): Boolean {
        if (item.problem != null)
            return acceptError(item.target, item.problem.toException(), sequence)
        val entry = entry(item.target)
        if (sequence < entry.answered) return true
        val lag = if (item.degraded || anonymous) STALE_LAG else Duration.ZERO
        val ambiguous = entry.loaded && isAmbiguous(item.target, lag)
        if (!ambiguous) {
            // The stream would not repeat an event that this read overwrote.
            if (sequence > entry.streamed || entry.counts == null) entry.counts = item.counts
            entry.mine = item.mine ?: entry.mine.orEmpty()
            entry.answered = sequence
        }
        entry.error = null
        publish(item.target)
        return !ambiguous && !lacksMine(item)
    }

    /** Returns false if the target should be read instead. */
    fun acceptEvent(item: TargetReply): Boolean {
        if (item.problem != null)
            return acceptError(item.target, item.problem.toException(), nextSequence())
        val entry = entry(item.target)
        if (isAmbiguous(item.target, if (item.degraded) STALE_LAG else LIVE_LAG))
            return item.counts == entry.counts
        entry.counts = item.counts
        entry.error = null
        entry.streamed = nextSequence()
        publish(item.target)
        return entry.loaded
    }

    /**
     * Returns false if the target should be read again. Its last counts stay, unless it is gone.
     */
    fun acceptError(target: TargetId, error: TallygateException, sequence: Long): Boolean {
        val entry = entry(target)
        if (sequence < entry.answered) return true
        if (
            error.code != ErrorCode.NETWORK &&
                (error.status == HTTP_NOT_FOUND || error.status == HTTP_GONE)
        ) {
            entry.counts = null
            entry.answered = sequence
        }
        entry.error = error
        publish(target)
        return !error.retryable
    }

    fun publish(target: TargetId) {
        val entry = entry(target)
        val changes = changesTo(target)
        entry.state.value =
            changes.fold(entry.confirmed().copy(pending = changes.isNotEmpty())) { state, change ->
                state.after(change, groups)
            }
    }

    private fun lacksMine(reply: TargetReply) = reply.mine == null && !anonymous

    private fun isAmbiguous(target: TargetId, lag: Duration) =
        entry(target).written?.let { it.elapsedNow() < lag } == true ||
            changesTo(target).any { it.action !is Action.PostComment }

    private fun changesTo(target: TargetId) = outbox.changes.filter { it.target == target }

    private fun entry(target: TargetId) =
        entries.getOrPut(target) {
            evict()
            Entry()
        }

    /** Forgets the oldest targets that nobody watches or is changing. */
    private fun evict() {
        val oldestFirst = entries.values.iterator()
        while (entries.size >= MAX_TARGETS && oldestFirst.hasNext()) {
            val entry = oldestFirst.next()
            if (entry.watchers == 0 && !entry.state.value.pending) oldestFirst.remove()
        }
    }
}
