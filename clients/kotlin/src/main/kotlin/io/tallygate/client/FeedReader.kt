package io.tallygate.client

import java.net.URLEncoder
import kotlin.time.Duration
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch

private const val MAX_TARGETS = 100

/** Proxies commonly refuse a request line of over 8 kB. */
private const val MAX_QUERY_LENGTH = 7000

internal fun feedCall(targets: List<TargetId>) =
    ApiCall(listOf("targets"), targets.map { "target" to it })

internal fun decodeFeed(body: String) = decode<Page<TargetReply>>(body).items

/** Splits targets into as few feeds as the limits allow. */
internal fun splitIntoFeeds(targets: Iterable<TargetId>): List<List<TargetId>> {
    val feeds = mutableListOf<MutableList<TargetId>>()
    var length = 0
    for (target in targets) {
        val more =
            "&target=".length +
                URLEncoder.encode(target.toString(), "UTF-8").replace("+", "%20").length
        if (
            feeds.isEmpty() || feeds.last().size == MAX_TARGETS || length + more > MAX_QUERY_LENGTH
        ) {
            feeds += mutableListOf<TargetId>()
            length = 0
        }
        feeds.last() += target
        length += more
    }
    return feeds
}

/** Gathers reads into feed calls. It repeats a failed read for as long as the target is watched. */
internal class FeedReader(
    private val scope: CoroutineScope,
    private val http: Http,
    private val cache: TargetCache,
) {
    private var gathered = LinkedHashMap<TargetId, CompletableDeferred<TargetState>>()
    private val toRepeat = LinkedHashSet<TargetId>()
    val backoff = Backoff(scope, ::repeat)

    /** Gives the state after the read, which holds the error if the read failed. */
    fun read(target: TargetId): Deferred<TargetState> {
        if (gathered.isEmpty()) scope.launch { sendGathered() }
        return gathered.getOrPut(target) { CompletableDeferred() }
    }

    fun readIfWatched(target: TargetId) {
        if (cache.isWatched(target)) read(target)
    }

    fun readLater(target: TargetId, retryAfter: Duration = Duration.ZERO) {
        if (!cache.isWatched(target)) return
        toRepeat += target
        backoff.failed(retryAfter)
    }

    private fun repeat() {
        toRepeat.forEach(::readIfWatched)
        toRepeat.clear()
    }

    private suspend fun sendGathered() {
        delay(LINGER)
        val results = gathered
        gathered = LinkedHashMap()
        for (targets in splitIntoFeeds(results.keys)) scope.launch { send(targets, results) }
    }

    private suspend fun send(
        targets: List<TargetId>,
        results: Map<TargetId, CompletableDeferred<TargetState>>,
    ) {
        fun finish(target: TargetId, needsRead: Boolean) {
            val state = cache.state(target)
            if (needsRead) readLater(target, state.error?.retryAfter ?: Duration.ZERO)
            results[target]?.complete(state)
        }
        val sequence = cache.nextSequence()
        try {
            val items = decodeFeed(http.send(feedCall(targets)))
            if (items.map { it.target } != targets)
                throw TallygateException(ErrorCode.NETWORK, "The reply is not to this feed.")
            for (item in items) finish(item.target, cache.acceptRead(item, sequence))
            if (!backoff.waiting) backoff.succeeded()
        } catch (e: TallygateException) {
            val byType = targets.groupBy { it.type }.values
            if (e.code == ErrorCode.UNKNOWN_TYPE && byType.size > 1) {
                // One unknown type fails a whole feed, so each type gets a feed of its own.
                byType.forEach { scope.launch { send(it, results) } }
            } else {
                for (target in targets) finish(target, cache.acceptError(target, e, sequence))
            }
        }
    }
}
