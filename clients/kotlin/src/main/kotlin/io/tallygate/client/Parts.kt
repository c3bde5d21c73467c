package io.tallygate.client

import kotlinx.coroutines.channels.BufferOverflow
import kotlinx.coroutines.channels.Channel
import okhttp3.HttpUrl

private const val MAX_UNREAD_FAILURES = 100

/** Creates the parts of one client. Use them only in its [scope], or with that scope's lock. */
internal class Parts(url: HttpUrl, storage: QueueStorage, user: User?, options: Tallygate.Options) {
    val scope = ClientScope(options.dispatcher)
    val failures = Channel<Failure>(MAX_UNREAD_FAILURES, BufferOverflow.DROP_OLDEST)
    val clock = ServerClock(options.clock)
    val http = Http(scope, url, user, clock, options.httpClient)
    val outbox: Outbox =
        Outbox(
            scope,
            storage,
            storageKey = "tallygate.queue.v1 ${url.toString().trimEnd('/')} ${user?.id.orEmpty()}",
            options.maxQueued,
            onRestored = { writer.showAndSend(it) },
            onFailure = ::report,
        )
    val cache = TargetCache(outbox, options.groups, http.anonymous)
    val feeds = FeedReader(scope, http, cache)
    val live = LiveCounts(scope, http, cache, feeds)
    val writer = Writer(this)

    fun report(failure: Failure) {
        failures.trySend(failure)
    }
}
