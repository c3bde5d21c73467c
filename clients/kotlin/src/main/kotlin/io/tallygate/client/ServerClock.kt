package io.tallygate.client

import kotlin.math.abs
import kotlin.time.Clock
import kotlin.time.TimeSource

/** `Date` is cut to whole seconds, and a server may reuse it for another second. */
private const val DATE_LAG_MILLIS = 2000
private const val HALF_A_SECOND = 500

/**
 * If the device's clock gains or loses this much on the monotonic one, it was set or the device
 * slept.
 */
private const val JUMP_MILLIS = 5000

/** Tells the gateway's time, by the `Date` of its replies. The device's clock may be days off. */
internal class ServerClock(private val device: Clock) {
    /** Whether the gateway has replied yet. */
    var known = false

    /** What to add to the device's time. */
    var offset = 0L
        private set

    private var lastStamp = 0L
    private val started = TimeSource.Monotonic.markNow()
    private var startedAt = deviceNow()

    fun deviceNow() = device.now().toEpochMilliseconds()

    fun now() = deviceNow() + offset

    /** Dates a change. A removal wins a tie at the gateway, so no two changes get the same time. */
    fun stamp(): Long {
        forgetAfterJump()
        lastStamp = maxOf(now(), lastStamp + 1)
        return lastStamp
    }

    /**
     * The offset changes only if the reply contradicts it, so a correct clock keeps its precision.
     */
    fun observe(date: Long, sentAt: Long) {
        forgetAfterJump()
        val lowest = date - deviceNow()
        val highest = date + DATE_LAG_MILLIS - sentAt
        if (offset !in lowest..highest) {
            offset = lowest + HALF_A_SECOND
            lastStamp = minOf(lastStamp, date + DATE_LAG_MILLIS)
        }
        known = true
    }

    private fun forgetAfterJump() {
        val seemsStartedAt = deviceNow() - started.elapsedNow().inWholeMilliseconds
        if (abs(seemsStartedAt - startedAt) > JUMP_MILLIS) {
            startedAt = seemsStartedAt
            known = false
            offset = 0
            lastStamp = 0
        }
    }
}
