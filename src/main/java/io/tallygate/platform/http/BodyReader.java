package io.tallygate.platform.http;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads the body of one request into memory, or discards it.
 *
 * <p>Vert.x Web's {@code BodyHandler} limits only the size of each body. It has no timeout and no
 * budget for all bodies together, and it treats a body as a form if its content type says so.
 */
final class BodyReader {
  static final int MAX_BYTES = 256 * 1024;

  /** A client that is cut off while it sends may lose the response, so some excess is tolerated. */
  private static final int MAX_DISCARDED_BYTES = 16 * 1024 * 1024;

  /** The share of the heap that the bodies of all unanswered requests may hold together. */
  private static final long MAX_HELD_BYTES = Runtime.getRuntime().maxMemory() / 16;

  /** A body up to this size is accepted even when that share is used up. */
  private static final int SMALL_BYTES = 256;

  private static final AtomicLong heldBytes = new AtomicLong();

  private final HttpServerRequest request;
  private final Duration timeout;
  private final @Nullable HeaderMemoryMeter meter;
  private final Promise<Buffer> complete = Promise.promise();
  private boolean clientAwaitsContinue;
  private boolean abandoned;
  private int ownHeldBytes;
  private @Nullable Future<Buffer> content;

  BodyReader(HttpServerRequest request, Duration timeout, @Nullable HeaderMemoryMeter meter) {
    this.request = request;
    this.timeout = timeout;
    this.meter = meter;
    this.clientAwaitsContinue =
        request.version() != HttpVersion.HTTP_1_0
            && request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
  }

  /** An HTTP/2 request need not announce its body in a header. */
  static boolean mayHaveBody(HttpServerRequest request) {
    return request.version() == HttpVersion.HTTP_2
        || declaredLength(request) > 0
        || request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
  }

  Future<Buffer> read() {
    if (content == null) {
      content = startReading();
    }
    return content;
  }

  private Future<Buffer> startReading() {
    if (declaredLength(request) > MAX_BYTES) {
      abandon(tooLarge());
      return complete.future();
    }
    if (clientAwaitsContinue) {
      clientAwaitsContinue = false;
      request.response().writeContinue();
    }
    Buffer received = Buffer.buffer();
    request
        .handler(chunk -> append(chunk, received))
        .endHandler(end -> complete.tryComplete(received))
        .exceptionHandler(failure -> complete.tryFail(cutShort()));
    Vertx vertx = requireNonNull(Vertx.currentContext()).owner();
    long timer = vertx.setTimer(timeout.toMillis(), id -> abandon(tooSlow()));
    return complete.future().andThen(ended -> vertx.cancelTimer(timer));
  }

  /** Frees the body, and drops what has yet to arrive. It is called before the response is sent. */
  void discardRest() {
    heldBytes.addAndGet(-ownHeldBytes);
    if (request.isEnded()) {
      return;
    }
    if (content != null) {
      complete.tryFail(cutShort());
    }
    request.handler(
        chunk -> {
          reportToMeter(chunk);
          if (request.bytesRead() > MAX_DISCARDED_BYTES) {
            request.connection().close();
          }
        });
    // The client may or may not send the rest, so nobody can tell where its next request starts.
    if ((clientAwaitsContinue || abandoned) && request.version() != HttpVersion.HTTP_2) {
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      request.endHandler(end -> request.connection().close());
    }
  }

  private void reportToMeter(Buffer chunk) {
    if (meter != null) {
      meter.bodyReceived(chunk.length());
    }
  }

  private void append(Buffer chunk, Buffer received) {
    reportToMeter(chunk);
    if (complete.future().isComplete()) {
      return;
    }
    int length = received.length() + chunk.length();
    if (length > MAX_BYTES) {
      abandon(tooLarge());
    } else if (length > SMALL_BYTES && heldBytes.get() > MAX_HELD_BYTES) {
      abandon(Problem.unavailable("Too many large requests are waiting."));
    } else {
      heldBytes.addAndGet(chunk.length());
      ownHeldBytes += chunk.length();
      received.appendBuffer(chunk);
    }
  }

  private void abandon(Problem problem) {
    abandoned = true;
    complete.tryFail(new ProblemException(problem));
  }

  private static Problem tooLarge() {
    return Problem.of(413, "body_too_large", "The body is over " + MAX_BYTES / 1024 + " KiB.");
  }

  private Problem tooSlow() {
    return Problem.of(
        408, "body_too_slow", "The body did not arrive within " + timeout.toMillis() + " ms.");
  }

  private static ProblemException cutShort() {
    return ProblemException.badRequest("malformed_http", "The body is cut short.");
  }

  private static long declaredLength(HttpServerRequest request) {
    String header = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    Long length = header == null ? null : Longs.tryParse(header);
    return length == null ? 0 : length;
  }
}
