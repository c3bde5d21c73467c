import io.tallygate.client.FileStorage
import io.tallygate.client.Tallygate
import io.tallygate.client.User
import java.io.File
import kotlinx.coroutines.runBlocking

fun main(args: Array<String>) = runBlocking {
    val url = args.firstOrNull() ?: "http://127.0.0.1:8080"
    val tallygate = Tallygate(url, FileStorage(File("queue")), User("ada"))
    val post = tallygate.target("post", "42")

    println("Before: ${post.load().count("like")}")
    val acknowledged = post.toggle("like")
    println("At once: ${post.state.count("like")}")
    acknowledged.await()
    println("Acknowledged: ${post.state.count("like")}")

    tallygate.close()
}
