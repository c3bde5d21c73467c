package io.tallygate.client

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
 * Replies arrive in any order and carry no version. So an answer is ignored if it may be older than
 * the user's last write, and a count is ignored if it may already include a change that is still
 * queued. Each `accept` method returns whether the target needs to be read again.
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

        /** Whether an answer came while a write was queued. Its reply may then be the older one. */
        var raced = false
        var watchers = 0
        val state = MutableStateFlow(TargetState())

        val loaded
            get() = counts != null && mine != null

        fun wasWritten(within: Duration) = written?.let { it.elapsedNow() < within } ?: false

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
    fun acceptWrite(change: Change, reply: TargetReply): Boolean =
        with(entry(change.target)) {
            // During a fault, the gateway may not know the user's reactions, and its counts may
            // lack this change.
            val predicted = confirmed().after(change, groups)
            counts = if (lacksMine(reply) && counts != null) predicted.counts else reply.counts
            mine = reply.mine ?: predicted.mine
            error = null
            answered = nextSequence()
            written = TimeSource.Monotonic.markNow()
            raced.also { raced = false }
        }

    fun acceptRead(item: TargetReply, sequence: Long): Boolean {
        if (item.problem != null)
            return acceptError(item.target, item.problem.toException(), sequence)
        val entry = entry(item.target)
        if (sequence < entry.answered) return false
        val stale = entry.loaded && (item.degraded || anonymous) && entry.wasWritten(STALE_LAG)
        if (!stale) {
            // The stream would not repeat an event that this read overwrote.
            val counts = entry.counts?.takeIf { sequence < entry.streamed } ?: item.counts
            update(item.target, counts, item.mine ?: entry.mine.orEmpty())
            entry.answered = sequence
        }
        entry.error = null
        publish(item.target)
        return stale || lacksMine(item)
    }

    fun acceptEvent(item: TargetReply): Boolean {
        if (item.problem != null)
            return acceptError(item.target, item.problem.toException(), nextSequence())
        val entry = entry(item.target)
        if (entry.wasWritten(if (item.degraded) STALE_LAG else LIVE_LAG))
            return item.counts != entry.counts
        update(item.target, item.counts, entry.mine)
        entry.error = null
        entry.streamed = nextSequence()
        publish(item.target)
        return !entry.loaded
    }

    /** The target's last counts stay, unless it is gone. */
    fun acceptError(target: TargetId, error: TallygateException, sequence: Long): Boolean {
        val entry = entry(target)
        if (sequence < entry.answered) return false
        if (error.code == ErrorCode.UNKNOWN_TARGET || error.code == ErrorCode.TARGET_DELETED) {
            entry.counts = null
            entry.answered = sequence
        }
        entry.error = error
        publish(target)
        return error.retryable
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

    /** Takes an answer, except for the counters that a queued change touches. */
    private fun update(target: TargetId, counts: Map<String, Long>, mine: Set<String>?) {
        val entry = entry(target)
        val touched = changesTo(target).flatMap { it.counters(groups) }.toSet()
        val kept = if (entry.loaded) touched else emptySet()
        entry.raced = touched.isNotEmpty()
        entry.counts = counts + entry.counts.orEmpty().filterKeys { it in kept }
        entry.mine = mine?.let { it - kept + (entry.mine.orEmpty() intersect kept) }
    }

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
