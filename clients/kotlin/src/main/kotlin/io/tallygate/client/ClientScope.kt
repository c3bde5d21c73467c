package io.tallygate.client

import kotlin.coroutines.CoroutineContext
import kotlin.time.Duration.Companion.milliseconds
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.async
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.withContext

/** How long calls are gathered before they go out as one request. */
internal val LINGER = 10.milliseconds

/**
 * Runs a client's coroutines, and guards all of its state with one lock.
 *
 * A coroutine holds the lock from one suspension to the next, as if it ran on an event loop. The
 * app's own thread takes it with [locked], which is how a tap shows before its call returns.
 */
internal class ClientScope(threads: CoroutineDispatcher) : CoroutineScope {
    private val inOrder = threads.limitedParallelism(1)
    private val dispatcher =
        object : CoroutineDispatcher() {
            override fun dispatch(context: CoroutineContext, block: Runnable) =
                inOrder.dispatch(context) { locked(block::run) }
        }

    override val coroutineContext = SupervisorJob() + dispatcher

    fun <T> locked(action: () -> T): T = synchronized(this, action)

    /**
     * Runs a call that the app waits for. Cancelling the caller ends it, and so does closing the
     * client.
     */
    suspend fun <T> call(action: suspend () -> T): T {
        val result = async { action() }
        try {
            return result.await()
        } catch (_: CancellationException) {
            currentCoroutineContext().ensureActive()
            throw closedException()
        } finally {
            result.cancel()
        }
    }
}

/** Calls the app's code without the lock, and gives this code to whatever it throws. */
@Suppress("TooGenericExceptionCaught")
internal suspend fun <T> callApp(code: ErrorCode, action: suspend () -> T): T =
    try {
        withContext(Dispatchers.IO) { action() }
    } catch (e: Exception) {
        currentCoroutineContext().ensureActive()
        throw e.withCode(code)
    }
