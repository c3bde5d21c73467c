package io.tallygate.client

import kotlin.time.Clock
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.cancel
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.receiveAsFlow
import okhttp3.HttpUrl.Companion.toHttpUrl
import okhttp3.OkHttpClient

/**
 * One user's connection to a gateway. When another user signs in, close it and make a new one. It
 * is safe to call from any thread, and does no I/O on the caller's.
 *
 * @param url where the gateway is, such as `https://likes.example`
 * @param storage where the queue is kept. Users may share it, because each has a key of their own
 *   in it.
 * @param user without one, the client reads what is public and adds to tallies that are open to
 *   anyone
 */
public class Tallygate(
    url: String,
    storage: QueueStorage,
    private val user: User? = null,
    options: Options = Options(),
) {
    /**
     * @property groups the reactions that exclude each other
     * @property maxQueued the most changes that may wait to be sent. Further ones fail with
     *   [ErrorCode.QUEUE_FULL].
     * @property httpClient lends its connections, interceptors and TLS settings
     * @property clock the device's clock, which may be wrong
     * @property dispatcher runs the client's own coroutines, which never block
     */
    public class Options(
        public val groups: Groups = emptyMap(),
        public val maxQueued: Int = 1000,
        public val httpClient: OkHttpClient = OkHttpClient(),
        public val clock: Clock = Clock.System,
        public val dispatcher: CoroutineDispatcher = Dispatchers.Default,
    )

    private val parts = Parts(url.toHttpUrl(), storage, user?.apply { checkId(id) }, options)

    /**
     * Each change that is refused, also after a restart, and each fault that holds up the queue.
     * The last 100 wait for a collector, and each goes to only one.
     */
    public val failures: Flow<Failure> = parts.failures.receiveAsFlow()

    init {
        // This restores what an earlier run has left.
        parts.scope.locked(parts.outbox::syncWithStorage)
    }

    /** @throws TallygateException if the gateway could never accept these names */
    public fun target(type: String, id: String): Target =
        Target(TargetId(type, id).also(::checkTarget), parts)

    /** Lists what the user gave this reaction to, newest first. */
    public suspend fun myReactions(
        type: String,
        counter: String,
        limit: Int? = null,
        cursor: String? = null,
    ): Page<Reaction> = decode(myList(listOf("reactions", type, counter), limit, cursor))

    /** Lists the user's comments on targets of this type, newest first. */
    public suspend fun myComments(
        type: String,
        limit: Int? = null,
        cursor: String? = null,
    ): Page<Comment> = decode(myList(listOf("comments", type), limit, cursor))

    /** Ranks targets by their counts. */
    public suspend fun top(
        type: String,
        counter: String,
        limit: Int? = null,
        tag: String? = null,
    ): List<Ranked> =
        ranking(ApiCall(listOf("top", type, counter), listOf("limit" to limit, "tag" to tag)))

    /** Ranks targets by their gains in the last [hours]. */
    public suspend fun trending(
        type: String,
        counter: String,
        limit: Int? = null,
        tag: String? = null,
        hours: Int? = null,
    ): List<Ranked> =
        ranking(
            ApiCall(
                listOf("trending", type, counter),
                listOf("limit" to limit, "tag" to tag, "hours" to hours),
            )
        )

    /** Returns the changes that the gateway has not acknowledged, once they are saved. */
    public suspend fun queued(): List<Change> {
        parts.scope.locked(parts.outbox::syncWithStorage).join()
        return parts.scope.locked { parts.outbox.changes }
    }

    /** Retries at once whatever has failed. Call it when the network returns. */
    public fun sync(): Unit =
        parts.scope.locked {
            parts.writer.hurry()
            parts.feeds.backoff.hurry()
            parts.live.backoff.hurry()
        }

    /**
     * Stops all requests and saves the queue. This user's next client will send what is left in it.
     */
    public suspend fun close() {
        val saved =
            parts.scope.locked {
                parts.scope.cancel()
                parts.writer.close()
                parts.http.close()
                parts.outbox.syncWithStorage()
            }
        saved.join()
        parts.failures.close()
    }

    private suspend fun myList(path: List<String>, limit: Int?, cursor: String?): String {
        val id =
            user?.id ?: throw TallygateException(ErrorCode.MISSING_USER, "This client has no user.")
        return parts.http.sendWithRetries(ApiCall(listOf("users", id) + path, page(limit, cursor)))
    }

    private suspend fun ranking(call: ApiCall) =
        decode<Page<Ranked>>(parts.http.sendWithRetries(call)).items
}
