package io.tallygate.client

import kotlin.math.pow
import kotlin.random.Random
import kotlin.time.Duration
import kotlin.time.Duration.Companion.hours
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch

private val FIRST_DELAY = 500.milliseconds
private val MAX_DELAY = 30.seconds
private val MAX_RETRY_AFTER = 1.hours

/** The random part keeps all phones from coming back at the same moment. */
internal fun retryDelay(
    earlierFailures: Int,
    retryAfter: Duration,
    first: Duration = FIRST_DELAY,
): Duration {
    val ceiling = minOf(first * 2.0.pow(earlierFailures), MAX_DELAY)
    return minOf(retryAfter, MAX_RETRY_AFTER) + ceiling * (1 + Random.nextDouble()) / 2
}

/** Schedules one retry at a time, each later than the last. */
internal class Backoff(
    private val scope: CoroutineScope,
    private val retry: () -> Unit,
    private val firstDelay: Duration = FIRST_DELAY,
) {
    private var failures = 0
    private var timer: Job? = null
    private var hasRetryAfter = false

    val waiting
        get() = timer != null

    /** A retry that is already scheduled stands, unless the server now asks for a wait. */
    fun failed(retryAfter: Duration = Duration.ZERO) {
        if (waiting && (hasRetryAfter || !retryAfter.isPositive())) return
        timer?.cancel()
        hasRetryAfter = retryAfter.isPositive()
        val wait = retryDelay(failures++, retryAfter, firstDelay)
        timer =
            scope.launch {
                delay(wait)
                fire()
            }
    }

    fun succeeded() {
        failures = 0
    }

    /** Retries at once, unless the server has asked for the wait. */
    fun hurry() {
        if (waiting && !hasRetryAfter) fire()
    }

    private fun fire() {
        timer?.cancel()
        timer = null
        retry()
    }
}
