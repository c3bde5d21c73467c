package io.tallygate.client

import java.net.HttpURLConnection.HTTP_UNAUTHORIZED
import java.util.concurrent.TimeUnit.SECONDS
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.delay
import okhttp3.Authenticator
import okhttp3.Dispatcher
import okhttp3.HttpUrl
import okhttp3.Interceptor
import okhttp3.MediaType.Companion.toMediaType
import okhttp3.OkHttpClient
import okhttp3.Request
import okhttp3.RequestBody.Companion.toRequestBody
import okhttp3.Response

private const val TIMEOUT_SECONDS = 15L

/**
 * The gateway sends a comment after 15 s of silence, so a longer silence means a dead connection.
 */
private const val STREAM_TIMEOUT_SECONDS = 40L
private const val MAX_ATTEMPTS = 3
private val MAX_AWAITED_RETRY_AFTER = 5.seconds

/**
 * @property path the segments after `/v1`, not yet encoded
 * @property query those whose value is null are left out
 */
internal data class ApiCall(
    val path: List<String>,
    val query: List<Pair<String, Any?>> = emptyList(),
    val method: String = "GET",
    val body: String? = null,
    val idempotencyKey: String? = null,
)

/** Calls the gateway as one user. Every failure becomes a [TallygateException]. */
internal class Http(
    private val scope: ClientScope,
    private val url: HttpUrl,
    private val user: User?,
    private val clock: ServerClock,
    appClient: OkHttpClient,
) {
    val anonymous = user == null
    private val tokens = user?.getToken?.let { TokenCache(scope, user, it) }

    /**
     * With a dispatcher of its own, its streams hold up none of the app's calls, and it can be
     * closed.
     */
    private val calls =
        appClient
            .newBuilder()
            .dispatcher(Dispatcher())
            .authenticator(Authenticator.NONE)
            .followRedirects(false)
            .addNetworkInterceptor(::authorize)
            .callTimeout(TIMEOUT_SECONDS, SECONDS)
            .build()
    private val streams =
        calls
            .newBuilder()
            .callTimeout(0, SECONDS)
            .readTimeout(STREAM_TIMEOUT_SECONDS, SECONDS)
            .build()

    /** Makes one attempt, and returns the reply's body. */
    suspend fun send(call: ApiCall): String =
        asUser(call) { request ->
            val sentAt = clock.deviceNow()
            val reply = calls.await(request)
            val date = reply.headers.getDate("Date")
            // A captive portal's page has the wrong clock, and so may a reply from a cache.
            val isFresh =
                "json" in reply.headers["Content-Type"].orEmpty() &&
                    (!anonymous || call.body != null)
            if (date != null && isFresh) clock.observe(date.time, sentAt)
            if (reply.isSuccessful) reply.body else throw reply.toException()
        }

    /** For a call that the app is waiting for, and that is safe to repeat. Safe from any thread. */
    suspend fun sendWithRetries(call: ApiCall): String =
        scope.call { attempt(call, earlierFailures = 0) }

    /** Passes on the data of each server-sent event, until the stream ends. */
    suspend fun stream(call: ApiCall, onEvent: (String) -> Unit) =
        asUser(call) { request -> streams.events(request).collect(onEvent) }

    fun close() = calls.dispatcher.executorService.shutdown()

    private suspend fun attempt(call: ApiCall, earlierFailures: Int): String =
        try {
            send(call)
        } catch (e: TallygateException) {
            val worthRetrying =
                e.retryable &&
                    e.status != HTTP_UNAUTHORIZED &&
                    e.retryAfter <= MAX_AWAITED_RETRY_AFTER
            if (!worthRetrying || earlierFailures + 1 == MAX_ATTEMPTS) throw e
            delay(retryDelay(earlierFailures, e.retryAfter))
            attempt(call, earlierFailures + 1)
        }

    private suspend fun <T> asUser(call: ApiCall, exchange: suspend (Request) -> T): T =
        if (tokens == null) exchange(requestOf(call, null))
        else tokens.withToken { exchange(requestOf(call, it)) }

    /**
     * Every request names the user, so the gateway too refuses it if the token is another user's.
     */
    private fun requestOf(call: ApiCall, token: String?): Request {
        val address = url.newBuilder().addPathSegment("v1")
        call.path.forEach(address::addPathSegment)
        for ((name, value) in call.query + ("user" to user?.id)) {
            if (value != null) address.addQueryParameter(name, value.toString())
        }
        val request = Request.Builder().url(address.build())
        request.method(call.method, call.body?.toRequestBody("application/json".toMediaType()))
        request.tag(Bearer::class.java, token?.let(::Bearer))
        call.idempotencyKey?.let { request.header("Idempotency-Key", it) }
        return request.build()
    }
}

/** A body that is not what the gateway sends is a proxy's, such as a captive portal's page. */
internal inline fun <reified T> decode(body: String): T =
    try {
        json.decodeFromString(body)
    } catch (e: IllegalArgumentException) {
        throw e.withCode(ErrorCode.NETWORK)
    }

private class Bearer(val token: String)

/**
 * This runs after the app's own interceptors, which may add the token of whoever is signed in now.
 */
private fun authorize(chain: Interceptor.Chain): Response {
    val request = chain.request().newBuilder().removeHeader("Authorization")
    chain.request().tag(Bearer::class.java)?.let {
        request.header("Authorization", "Bearer ${it.token}")
    }
    return chain.proceed(request.build())
}
