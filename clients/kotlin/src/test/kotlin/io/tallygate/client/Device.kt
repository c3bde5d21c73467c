// Plays one device of a scenario. See clients/scenarios/README.md.

package io.tallygate.client

import java.io.File
import kotlin.coroutines.ContinuationInterceptor
import kotlin.time.Clock
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancelChildren
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext
import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable
import kotlinx.serialization.json.Json
import kotlinx.serialization.json.JsonElement
import kotlinx.serialization.json.JsonNull
import kotlinx.serialization.json.encodeToJsonElement
import okhttp3.OkHttpClient

private val steps = Json {
    ignoreUnknownKeys = true
    encodeDefaults = true
}

@Serializable
private class Step(
    @SerialName("do") val action: String,
    val url: String = "",
    val directory: String = "",
    val user: String? = null,
    val token: String = "",
    val freshToken: String = "",
    val clockErrorSeconds: Long = 0,
    val maxQueued: Int = 1000,
    val target: String = "",
    val targets: List<String> = listOf(target),
    val type: String = "",
    val counter: String = "",
    val live: Boolean = false,
    val times: Int = 1,
    val text: String = "",
    val comment: String = "",
    val parent: String? = null,
    val order: String? = null,
    val limit: Int? = null,
    val cursor: String? = null,
    val tag: String? = null,
    val hours: Int? = null,
    val days: Int? = null,
)

@Serializable
private class State(
    val counts: Map<String, Long>,
    val mine: List<String>,
    val loaded: Boolean,
    val pending: Boolean,
    val pendingComments: List<String>,
    val error: String?,
)

@Serializable
private class Status(
    val queued: Int,
    val errors: List<String>,
    val results: List<String>,
    val freshTokens: Int,
)

/** Many apps add the token of whoever is signed in to every call. */
private val appsOwnHttpClient =
    OkHttpClient.Builder()
        .addInterceptor {
            it.proceed(it.request().newBuilder().header("Authorization", "Bearer other").build())
        }
        .build()

private inline fun <reified T> reply(value: T) = steps.encodeToJsonElement(value)

private fun TallygateException.codeName() = code.name.lowercase()

private fun reply(state: TargetState): JsonElement =
    with(state) {
        reply(
            State(
                counts,
                mine.sorted(),
                loaded,
                pending,
                pendingComments.map { it.text },
                error?.codeName(),
            )
        )
    }

/**
 * The client shares the device's one thread, so each step is one turn of an event loop, as on a
 * screen.
 */
private class Device(private val scope: CoroutineScope) {
    private lateinit var client: Tallygate
    @Volatile private lateinit var tokens: Step
    @Volatile private var freshTokens = 0
    @Volatile private var clockError = 0.seconds
    private val watchers = mutableListOf<Job>()
    private val seen = mutableMapOf<String, MutableList<TargetState>>()
    private val errors = mutableListOf<String>()
    private val results = mutableListOf<String>()

    suspend fun perform(step: Step): JsonElement {
        when (step.action) {
            "open" -> open(step)
            "close" -> client.close()
            "setTokens" -> tokens = step
            "setClock" -> clockError = step.clockErrorSeconds.seconds
            "sync" -> client.sync()
            "watch" -> step.targets.forEach { watch(it, step.live) }
            "unwatch" -> watchers.forEach(Job::cancel)
            else -> return answer(step)
        }
        return JsonNull
    }

    private suspend fun answer(step: Step): JsonElement =
        when (step.action) {
            "toggle" -> write(step) { toggle(step.counter) }
            "react" -> write(step) { react(step.counter) }
            "unreact" -> write(step) { unreact(step.counter) }
            "add" -> write(step) { add(step.counter) }
            "comment" -> write(step) { comment(step.text, step.parent) }
            "status" -> reply(Status(client.queued().size, errors, results, freshTokens))
            "seen" -> reply(countsSeen(step))
            "myReactions" ->
                reply(client.myReactions(step.type, step.counter, step.limit, step.cursor))
            "myComments" -> reply(client.myComments(step.type, step.limit, step.cursor))
            "top" -> reply(client.top(step.type, step.counter, step.limit, step.tag))
            "trending" ->
                reply(client.trending(step.type, step.counter, step.limit, step.tag, step.hours))
            else -> target(step.target).ask(step)
        }

    private suspend fun Target.ask(step: Step): JsonElement =
        when (step.action) {
            "state" -> reply(state)
            "load" -> reply(load())
            "comments" ->
                reply(
                    comments(
                        if (step.order == "top") CommentOrder.MOST_LIKED else CommentOrder.NEWEST,
                        step.limit,
                        step.cursor,
                    )
                )
            "getComment" -> reply(getComment(step.comment))
            "replies" -> reply(replies(step.comment, step.limit, step.cursor))
            "editComment" -> reply(editComment(step.comment, step.text))
            "deleteComment" -> JsonNull.also { deleteComment(step.comment) }
            "reactors" -> reply(reactors(step.counter, step.limit, step.cursor))
            "history" -> reply(history(step.counter, step.days))
            else -> error("There is no step ${step.action}.")
        }

    private fun open(step: Step) {
        clockError = step.clockErrorSeconds.seconds
        tokens = step
        val user =
            step.user?.let { id ->
                User(id) { fresh ->
                    if (fresh) tokens.freshToken.also { freshTokens++ } else tokens.token
                }
            }
        val clock =
            object : Clock {
                override fun now() = Clock.System.now() + clockError
            }
        val options =
            Tallygate.Options(
                groups = mapOf("post" to listOf(setOf("like", "dislike"))),
                maxQueued = step.maxQueued,
                httpClient = appsOwnHttpClient,
                clock = clock,
                dispatcher = scope.coroutineContext[ContinuationInterceptor] as CoroutineDispatcher,
            )
        client = Tallygate(step.url, FileStorage(File(step.directory)), user, options)
        scope.launch(Dispatchers.Unconfined) {
            client.failures.collect { errors += it.error.codeName() }
        }
    }

    private fun watch(name: String, live: Boolean) {
        val states = target(name).states(live)
        // An unconfined collector sees every state, however short-lived.
        watchers +=
            scope.launch(Dispatchers.Unconfined) {
                states.collect { seen.getOrPut(name, ::mutableListOf) += it }
            }
    }

    private fun write(step: Step, action: Target.() -> Deferred<*>): JsonElement {
        val targets = step.targets.map(::target)
        repeat(step.times) {
            for (result in targets.map(action)) {
                result.invokeOnCompletion {
                    results += (it as TallygateException?)?.codeName() ?: "ok"
                }
            }
        }
        return reply(targets.first().state)
    }

    private fun countsSeen(step: Step): List<Long> {
        val counts = seen[step.target].orEmpty().filter { it.loaded }.map { it.count(step.counter) }
        return counts.filterIndexed { i, count -> count != counts.getOrNull(i - 1) }
    }

    private fun target(name: String) =
        client.target(name.substringBefore('/'), name.substringAfter('/'))
}

fun main() = runBlocking {
    val device = Device(this)
    val input = System.`in`.bufferedReader()
    val output = System.out.writer()
    while (true) {
        val line = withContext(Dispatchers.IO) { input.readLine() } ?: break
        val answer =
            try {
                device.perform(steps.decodeFromString(line))
            } catch (e: TallygateException) {
                reply(mapOf("thrown" to e.codeName()))
            }
        output.appendLine(answer.toString())
        output.flush()
    }
    coroutineContext.cancelChildren()
}
