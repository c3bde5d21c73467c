package io.tallygate.client

import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch

/** A list that scrolls changes its targets all the time, and each change costs a new connection. */
private val RESUBSCRIBE_DELAY = 300.milliseconds

/** A gateway that stops ends all its streams at once, so their clients must spread out. */
private val FIRST_RECONNECT_DELAY = 3.seconds

/** OkHttp runs five calls to a host at a time, and the other calls need some. */
private const val MAX_STREAMS = 2

/** Keeps the counts of some targets up to date, by server-sent events. */
internal class LiveCounts(
    private val scope: CoroutineScope,
    private val http: Http,
    private val cache: TargetCache,
    private val feeds: FeedReader,
) {
    /** The number of subscribers of each target, with the latest target last. */
    private val subscribers = LinkedHashMap<TargetId, Int>()
    private var followed = emptyList<List<TargetId>>()
    private var connections = emptyList<Job>()
    private var resubscribing = false
    val backoff = Backoff(scope, ::connect, FIRST_RECONNECT_DELAY)

    fun follow(target: TargetId) = count(target, 1)

    fun unfollow(target: TargetId) = count(target, -1)

    private fun count(target: TargetId, delta: Int) {
        val count = (subscribers[target] ?: 0) + delta
        if (count > 0) subscribers[target] = count else subscribers -= target
        if (!resubscribing) scope.launch { resubscribe() }
        resubscribing = true
    }

    private suspend fun resubscribe() {
        delay(RESUBSCRIBE_DELAY)
        resubscribing = false
        val wanted = splitIntoFeeds(subscribers.keys.toList().asReversed()).take(MAX_STREAMS)
        if (wanted != followed) {
            followed = wanted
            if (!backoff.waiting) connect()
        }
    }

    private fun connect() {
        connections.forEach(Job::cancel)
        connections = followed.map { targets -> scope.launch { stream(targets) } }
    }

    private suspend fun stream(followed: List<TargetId>) {
        // One unknown type would fail the whole stream.
        val targets = followed.filter { cache.state(it).error?.code != ErrorCode.UNKNOWN_TYPE }
        if (targets.isEmpty()) return
        try {
            http.stream(feedCall(targets)) { data ->
                if (!backoff.waiting) backoff.succeeded()
                for (item in decodeFeed(data)) if (cache.acceptEvent(item))
                    feeds.readLater(item.target)
            }
            // A stream ends when its token expires or its gateway stops. The next one starts with
            // all counts.
            backoff.failed()
        } catch (e: TallygateException) {
            backoff.failed(e.retryAfter)
        }
    }
}
