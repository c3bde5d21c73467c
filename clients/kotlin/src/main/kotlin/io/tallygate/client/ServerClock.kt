package io.tallygate.client

import kotlin.time.Clock

/** `Date` is cut to whole seconds, and a server may reuse it for another second. */
private const val DATE_LAG_MILLIS = 2000
private const val HALF_A_SECOND = 500

/** Tells the gateway's time, by the `Date` of its replies. The device's clock may be days off. */
internal class ServerClock(private val device: Clock) {
    /** Whether the gateway has replied yet. */
    var known = false

    /** What to add to the device's time. */
    var offset = 0L
        private set

    private var lastStamp = 0L

    fun deviceNow() = device.now().toEpochMilliseconds()

    fun now() = deviceNow() + offset

    /** Dates a change. A removal wins a tie at the gateway, so no two changes get the same time. */
    fun stamp(): Long {
        lastStamp = maxOf(now(), lastStamp + 1)
        return lastStamp
    }

    /**
     * The offset changes only if the reply contradicts it, so a correct clock keeps its precision.
     */
    fun observe(date: Long, sentAt: Long) {
        val lowest = date - deviceNow()
        val highest = date + DATE_LAG_MILLIS - sentAt
        if (offset !in lowest..highest) {
            offset = lowest + HALF_A_SECOND
            lastStamp = minOf(lastStamp, date + DATE_LAG_MILLIS)
        }
        known = true
    }
}
