package io.tallygate.client

import java.io.File
import java.io.FileOutputStream
import java.util.concurrent.ConcurrentHashMap
import okio.ByteString.Companion.encodeUtf8
import okio.FileSystem
import okio.Path.Companion.toOkioPath

/** Where the queue outlives the app. It is called on `Dispatchers.IO`, so it may block. */
public interface QueueStorage {
    public suspend fun read(key: String): String?

    public suspend fun write(key: String, value: String)
}

/** Keeps each user's queue in a file of this directory, which is created if need be. */
public class FileStorage(private val directory: File) : QueueStorage {
    override suspend fun read(key: String): String? = fileOf(key).takeIf(File::exists)?.readText()

    /** A crash leaves either the old content or the new. */
    override suspend fun write(key: String, value: String) {
        directory.mkdirs()
        val temporary = File.createTempFile("queue", ".tmp", directory)
        try {
            FileOutputStream(temporary).use { file ->
                file.write(value.encodeToByteArray())
                file.fd.sync()
            }
            FileSystem.SYSTEM.atomicMove(temporary.toOkioPath(), fileOf(key).toOkioPath())
        } finally {
            temporary.delete()
        }
    }

    /** A user's id may hold any character, and some file systems ignore letter case. */
    private fun fileOf(key: String) = File(directory, key.encodeUtf8().sha256().hex() + ".json")
}

/** Keeps the queue only as long as the process runs. */
public class MemoryStorage : QueueStorage {
    private val values = ConcurrentHashMap<String, String>()

    override suspend fun read(key: String): String? = values[key]

    override suspend fun write(key: String, value: String) {
        values[key] = value
    }
}
