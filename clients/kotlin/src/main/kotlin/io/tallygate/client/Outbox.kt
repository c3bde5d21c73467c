package io.tallygate.client

import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.launch
import kotlinx.coroutines.plus

/**
 * The queue of one user's unacknowledged changes, oldest first, with a copy in the storage.
 *
 * A save first takes over the changes that it finds in the storage and has not seen before. That
 * restores the queue of an earlier run, and keeps it even if the user taps before it is read.
 *
 * @param onRestored called with those changes, once they are in the queue
 */
internal class Outbox(
    scope: CoroutineScope,
    private val storage: QueueStorage,
    private val storageKey: String,
    private val capacity: Int,
    private val onRestored: (List<Change>) -> Unit,
    private val onFailure: (Failure) -> Unit,
) {
    var changes = emptyList<Change>()
        private set

    /** Closing the client does not cut a save short. */
    private val saves = scope + SupervisorJob()

    /** The keys that were in the storage after the last save. */
    private var storedKeys = emptySet<String>()
    private var lastSave: Job = Job().apply { complete() }
    private var saveIsQueued = false

    /** Returns the earlier taps that this change replaces. */
    fun add(change: Change): List<Change> {
        val (replaced, others) = changes.partition { isSameButton(it, change) }
        if (replaced.isEmpty() && changes.size >= capacity) {
            throw TallygateException(
                ErrorCode.QUEUE_FULL,
                "${changes.size} changes are waiting to be sent.",
            )
        }
        replaceAll(others + change)
        return replaced
    }

    fun remove(change: Change) = replaceAll(changes.filter { it.key != change.key })

    /** Dates by the gateway's clock the changes that were made before that was known. */
    fun correctTimes(offset: Long) =
        replaceAll(
            changes.map {
                if (it.deviceTime) it.copy(at = it.at + offset, deviceTime = false) else it
            }
        )

    fun markSent(sent: List<Change>, at: Long) =
        replaceAll(
            changes.map {
                if (it.firstSentAt == null && it in sent) it.copy(firstSentAt = at) else it
            }
        )

    /** Saves run one at a time, and all the calls that arrive during one share the next. */
    fun syncWithStorage(): Job {
        if (!saveIsQueued) {
            saveIsQueued = true
            val previous = lastSave
            lastSave =
                saves.launch {
                    previous.join()
                    saveIsQueued = false
                    try {
                        mergeAndWrite()
                    } catch (e: TallygateException) {
                        onFailure(Failure(e))
                    }
                }
        }
        return lastSave
    }

    private fun replaceAll(next: List<Change>) {
        if (next != changes) {
            changes = next
            syncWithStorage()
        }
    }

    private suspend fun mergeAndWrite() {
        val before = callApp(ErrorCode.STORAGE) { storage.read(storageKey) } ?: "[]"
        val unseen = parse(before).filter { it.key !in storedKeys }
        if (unseen.isNotEmpty()) {
            changes = unseen + changes
            onRestored(unseen)
        }
        val keys = changes.map { it.key }.toSet()
        val after = json.encodeToString(changes)
        // If the write fails, the storage still has the old keys.
        storedKeys += keys
        if (after != before) callApp(ErrorCode.STORAGE) { storage.write(storageKey, after) }
        storedKeys = keys
    }

    /**
     * A copy that cannot be read is reported and then overwritten, or no later change could be
     * saved.
     */
    private fun parse(text: String): List<Change> =
        try {
            json.decodeFromString(text)
        } catch (e: IllegalArgumentException) {
            onFailure(Failure(e.withCode(ErrorCode.STORAGE)))
            emptyList()
        }

    private fun isSameButton(a: Change, b: Change) =
        a.action is Action.Tap &&
            b.action is Action.Tap &&
            a.action.counter == b.action.counter &&
            a.target == b.target
}
