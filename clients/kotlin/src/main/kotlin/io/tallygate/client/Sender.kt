package io.tallygate.client

import java.net.HttpURLConnection.HTTP_UNAUTHORIZED
import kotlin.time.Duration.Companion.days
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch

/** This many changes stay under the gateway's limit on a body, whatever their ids. */
private const val MAX_BATCH = 100

/** The gateway forgets an idempotency key after this long, so a later retry could count twice. */
private val KEY_LIFETIME = 7.days

/** The gateway's answer to a change. */
internal sealed interface Outcome {
    val change: Change

    class Applied(override val change: Change, val target: TargetReply) : Outcome

    class Posted(override val change: Change, val comment: Comment) : Outcome

    class Failed(override val change: Change, val error: TallygateException) : Outcome
}

/**
 * Sends the outbox, one request at a time, until each change has a final answer. A change that got
 * none may have been applied, so it is sent again with the same time and key, which makes the
 * repeat harmless.
 */
internal class Sender(
    private val scope: CoroutineScope,
    private val http: Http,
    private val clock: ServerClock,
    private val outbox: Outbox,
    private val listener: Listener,
) {
    interface Listener {
        /** Must take the changes out of the outbox. */
        fun onFinal(outcomes: List<Outcome>)

        /** For a failure that keeps the queue waiting, and that will not pass by itself. */
        fun onBlocked(error: TallygateException)
    }

    private val backoffOfAll = Backoff(scope, ::wake)

    /** A counter can have a rate limit of its own, so each backs off alone. */
    private val backoffs = HashMap<String, Backoff>()
    private var running = false

    fun wake() {
        if (!running) scope.launch { run() }
        running = true
    }

    fun hurry() = (backoffs.values + backoffOfAll).forEach(Backoff::hurry)

    private suspend fun run() {
        delay(LINGER)
        while (!backoffOfAll.waiting) {
            val first = ready().firstOrNull() ?: break
            try {
                settle(sendNext(first))
                backoffOfAll.succeeded()
            } catch (e: TallygateException) {
                backoffOfAll.failed(e.retryAfter)
                if (!willPass(e)) listener.onBlocked(e)
            }
        }
        running = false
    }

    private fun ready() = outbox.changes.filter { !backoffOf(it).waiting }

    private suspend fun sendNext(first: Change): List<Outcome> {
        if (first.action is Action.PostComment) return listOf(sendComment(first, first.action))
        if (!clock.known && !http.anonymous) askForTime()
        if (clock.known) outbox.correctTimes(clock.offset)
        val batch = ready().filter { it.action !is Action.PostComment }.take(MAX_BATCH)
        val oldest = clock.now() - KEY_LIFETIME.inWholeMilliseconds
        val expired = batch.filter { it.firstSentAt != null && it.firstSentAt < oldest }
        if (expired.isNotEmpty()) {
            val message = "The increment was first sent over 7 days ago."
            return expired.map {
                Outcome.Failed(it, TallygateException(ErrorCode.TAP_TOO_OLD, message))
            }
        }
        outbox.markSent(batch.filter { it.action is Action.Add }, clock.now())
        return sendBatch(batch)
    }

    /** An empty feed is the cheapest call whose reply has a `Date` and is never cached. */
    private suspend fun askForTime() {
        decodeFeed(http.send(feedCall(emptyList())))
        clock.known = true
    }

    private suspend fun sendComment(change: Change, comment: Action.PostComment): Outcome {
        val path = listOf("targets", change.target.type, change.target.id, "comments")
        val body = json.encodeToString(CommentBody(comment.text, comment.parent))
        return try {
            Outcome.Posted(
                change,
                decode(
                    http.send(
                        ApiCall(path, method = "POST", body = body, idempotencyKey = change.key)
                    )
                ),
            )
        } catch (e: TallygateException) {
            val isAboutConnection =
                e.status == 0 || e.code == ErrorCode.NETWORK || e.status == HTTP_UNAUTHORIZED
            // A firewall may block this one comment, which must not hold up the whole queue.
            if (e.code == ErrorCode.NETWORK && !willPass(e)) listener.onBlocked(e)
            else if (isAboutConnection && !needsSignIn(e)) throw e
            Outcome.Failed(change, e)
        }
    }

    private suspend fun sendBatch(batch: List<Change>): List<Outcome> {
        val body = json.encodeToString(Batch(batch.map(::toJson)))
        return try {
            val results =
                decode<BatchReply>(
                        http.send(ApiCall(listOf("changes"), method = "POST", body = body))
                    )
                    .results
            batch.mapIndexed { i, change -> outcomeOf(change, results.getOrNull(i)) }
        } catch (e: TallygateException) {
            // Any other refusal of a whole batch is not the fault of its changes, so they stay in
            // the queue.
            if (!needsSignIn(e)) throw e
            batch.map { Outcome.Failed(it, e) }
        }
    }

    private fun settle(outcomes: List<Outcome>) {
        val final = mutableListOf<Outcome>()
        for (outcome in outcomes) {
            val backoff = backoffOf(outcome.change)
            if (
                outcome is Outcome.Failed && outcome.error.retryable && !needsSignIn(outcome.error)
            ) {
                backoff.failed(outcome.error.retryAfter)
            } else {
                if (!backoff.waiting) backoffs -= counterOf(outcome.change)
                final += outcome
            }
        }
        listener.onFinal(final)
    }

    /** No later token can help a client that has no user. */
    private fun needsSignIn(error: TallygateException) =
        http.anonymous && error.code == ErrorCode.UNAUTHORIZED

    private fun backoffOf(change: Change) =
        backoffs.getOrPut(counterOf(change)) { Backoff(scope, ::wake) }
}

private fun counterOf(change: Change) =
    when (val action = change.action) {
        is Action.Tap -> "${change.target.type}.${action.counter}"
        is Action.Add -> "${change.target.type}.${action.counter}"
        // Comments keep their order only on one target.
        is Action.PostComment -> change.target.toString()
    }

/** Whether a failure is likely to end without anyone's help. */
private fun willPass(error: TallygateException) =
    asksToRetry(error.status) || (error.code == ErrorCode.NETWORK && error.status == 0)

private fun toJson(change: Change): BatchedChange {
    val (type, id) = change.target
    return when (val action = change.action) {
        is Action.Tap ->
            BatchedChange(
                if (action.on) "react" else "unreact",
                type,
                id,
                action.counter,
                at = change.at,
            )
        is Action.Add ->
            BatchedChange("add", type, id, action.counter, delta = action.delta, key = change.key)
        is Action.PostComment -> error("A comment is sent by itself.")
    }
}

private fun outcomeOf(change: Change, result: BatchResult?): Outcome =
    when {
        result?.target != null -> Outcome.Applied(change, result.target)
        result?.problem != null -> Outcome.Failed(change, result.problem.toException())
        else -> throw TallygateException(ErrorCode.NETWORK, "The reply is not to this batch.")
    }
