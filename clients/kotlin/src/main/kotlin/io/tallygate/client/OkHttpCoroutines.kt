// Adapts OkHttp's callbacks to coroutines.

package io.tallygate.client

import java.io.IOException
import kotlinx.coroutines.channels.awaitClose
import kotlinx.coroutines.channels.trySendBlocking
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.callbackFlow
import kotlinx.coroutines.suspendCancellableCoroutine
import okhttp3.Call
import okhttp3.Callback
import okhttp3.OkHttpClient
import okhttp3.Request
import okhttp3.Response
import okhttp3.sse.EventSource
import okhttp3.sse.EventSourceListener
import okhttp3.sse.EventSources

internal suspend fun OkHttpClient.await(request: Request): Reply =
    suspendCancellableCoroutine { continuation ->
        val call = newCall(request)
        continuation.invokeOnCancellation { call.cancel() }
        call.enqueue(
            object : Callback {
                override fun onResponse(call: Call, response: Response) =
                    continuation.resumeWith(runCatching { response.read() })

                override fun onFailure(call: Call, e: IOException) =
                    continuation.resumeWith(Result.failure(e.withCode(ErrorCode.NETWORK)))
            }
        )
    }

/** The data of each server-sent event. */
internal fun OkHttpClient.events(request: Request): Flow<String> = callbackFlow {
    val listener =
        object : EventSourceListener() {
            override fun onEvent(
                eventSource: EventSource,
                id: String?,
                type: String?,
                data: String,
            ) {
                trySendBlocking(data)
            }

            override fun onClosed(eventSource: EventSource) {
                close()
            }

            override fun onFailure(eventSource: EventSource, t: Throwable?, response: Response?) {
                val refusal =
                    response?.takeUnless { it.isSuccessful }?.runCatching { read().toException() }
                close(
                    refusal?.getOrNull()
                        ?: TallygateException(ErrorCode.NETWORK, "The stream broke.", cause = t)
                )
            }
        }
    val source = EventSources.createFactory(this@events).newEventSource(request, listener)
    awaitClose(source::cancel)
}

private fun Response.read() =
    try {
        use { Reply(code, isSuccessful, headers, body?.string().orEmpty()) }
    } catch (e: IOException) {
        throw e.withCode(ErrorCode.NETWORK)
    }
