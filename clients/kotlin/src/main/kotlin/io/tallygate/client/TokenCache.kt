package io.tallygate.client

import java.net.HttpURLConnection.HTTP_UNAUTHORIZED
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.async
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.serialization.json.JsonObject
import kotlinx.serialization.json.JsonPrimitive
import okio.ByteString.Companion.decodeBase64

private val TIMEOUT = 15.seconds
private val HEADER_VALUE = Regex("[!-~]+")

/**
 * Keeps the user's token until the gateway refuses it. Concurrent requests share one call to the
 * app.
 */
internal class TokenCache(
    private val scope: CoroutineScope,
    private val user: User,
    private val getToken: suspend (fresh: Boolean) -> String,
) {
    private var current: Deferred<String>? = null

    /** Makes a request with the token, and once more with a fresh one if that gets 401. */
    suspend fun <T> withToken(request: suspend (String) -> T): T {
        val token = get()
        return try {
            request(token.await())
        } catch (e: TallygateException) {
            if (e.status != HTTP_UNAUTHORIZED) throw e
            // Another request may have replaced it already.
            if (current === token) current = ask(fresh = true)
            request(get().await())
        }
    }

    /** A call to the app that has failed counts as cancelled, and is made again. */
    private fun get() =
        current?.takeUnless { it.isCancelled } ?: ask(fresh = false).also { current = it }

    private fun ask(fresh: Boolean) =
        scope.async {
            val token =
                withTimeoutOrNull(TIMEOUT) { callApp(ErrorCode.NO_TOKEN) { getToken(fresh) } }
                    ?.trim()
            if (token == null || !HEADER_VALUE.matches(token)) {
                throw TallygateException(ErrorCode.NO_TOKEN, "getToken returned no token.")
            }
            token.also(::checkUser)
        }

    /** After a change of account, an app's `getToken` may well return the next user's token. */
    private fun checkUser(token: String) {
        val claims = claimsOf(token) ?: return
        if ((claims[user.claim] as? JsonPrimitive)?.content != user.id) {
            val message = "The token's claim \"${user.claim}\" does not name this client's user."
            throw TallygateException(ErrorCode.WRONG_USER, message)
        }
    }

    /** Returns null for a credential that is not a JWT, such as a service key. */
    private fun claimsOf(token: String): JsonObject? {
        val payload = token.split('.').getOrNull(1)?.decodeBase64() ?: return null
        return runCatching { json.decodeFromString<JsonObject>(payload.utf8()) }.getOrNull()
    }
}
