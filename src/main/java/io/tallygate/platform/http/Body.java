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

/** The body of a request that may have one: read within bounds, or else thrown away. */
final class Body {
  static final int MAX_BYTES = 256 * 1024;

  /** Closing on a client that is still sending can cost it the reply, so some excess is let in. */
  private static final int MAX_DISCARDED_BYTES = 16 * 1024 * 1024;

  /**
   * The share of the heap that the bodies of unanswered requests may hold. A small one always gets
   * in.
   */
  private static final long MAX_HELD_BYTES = Runtime.getRuntime().maxMemory() / 16;

  private static final int SMALL_BYTES = 256;
  private static final AtomicLong heldBytes = new AtomicLong();

  private final HttpServerRequest request;
  private final Duration timeout;
  private final @Nullable HeaderMeter meter;
  private final Promise<Buffer> whole = Promise.promise();
  private boolean clientAwaitsContinue;
  private boolean abandoned;
  private int held;
  private @Nullable Future<Buffer> content;

  Body(HttpServerRequest request, Duration timeout, @Nullable HeaderMeter meter) {
    this.request = request;
    this.timeout = timeout;
    this.meter = meter;
    this.clientAwaitsContinue =
        request.version() != HttpVersion.HTTP_1_0
            && request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
  }

  /** HTTP/2 need not announce a body: only the end of the stream tells. */
  static boolean mayFollow(HttpServerRequest request) {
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
      return whole.future();
    }
    if (clientAwaitsContinue) {
      clientAwaitsContinue = false;
      request.response().writeContinue();
    }
    Buffer gathered = Buffer.buffer();
    request
        .handler(chunk -> gather(chunk, gathered))
        .endHandler(end -> whole.tryComplete(gathered))
        .exceptionHandler(failure -> whole.tryFail(cutShort()));
    Vertx vertx = requireNonNull(Vertx.currentContext()).owner();
    long timer = vertx.setTimer(timeout.toMillis(), id -> abandon(tooSlow()));
    return whole.future().andThen(ended -> vertx.cancelTimer(timer));
  }

  /** Deals with what is still to come once the reply is decided, before the reply is sent. */
  void discardRest() {
    heldBytes.addAndGet(-held);
    if (request.isEnded()) {
      return;
    }
    if (content != null) {
      whole.tryFail(cutShort());
    }
    request.handler(
        chunk -> {
          noteReceived(chunk);
          if (request.bytesRead() > MAX_DISCARDED_BYTES) {
            request.connection().close();
          }
        });
    // The client may now send the body or leave it out, so the next request's start is unknown.
    if ((clientAwaitsContinue || abandoned) && request.version() != HttpVersion.HTTP_2) {
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      request.endHandler(end -> request.connection().close());
    }
  }

  private void noteReceived(Buffer chunk) {
    if (meter != null) {
      meter.bodyReceived(chunk.length());
    }
  }

  private void gather(Buffer chunk, Buffer gathered) {
    noteReceived(chunk);
    if (whole.future().isComplete()) {
      return;
    }
    int length = gathered.length() + chunk.length();
    if (length > MAX_BYTES) {
      abandon(tooLarge());
    } else if (length > SMALL_BYTES && heldBytes.get() > MAX_HELD_BYTES) {
      abandon(Problem.unavailable("Too many large requests are waiting."));
    } else {
      heldBytes.addAndGet(chunk.length());
      held += chunk.length();
      gathered.appendBuffer(chunk);
    }
  }

  private void abandon(Problem problem) {
    abandoned = true;
    whole.tryFail(new ProblemException(problem));
  }

  private static Problem tooLarge() {
    return Problem.of(413, "body_too_large", "The body is over " + MAX_BYTES / 1024 + " KiB.");
  }

  private Problem tooSlow() {
    return Problem.of(
        408, "body_too_slow", "The body did not arrive within " + timeout.toMillis() + " ms.");
  }

  private static ProblemException cutShort() {
    return ProblemException.of(400, "malformed_http", "The body is cut short.");
  }

  private static long declaredLength(HttpServerRequest request) {
    String header = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    Long length = header == null ? null : Longs.tryParse(header);
    return length == null ? 0 : length;
  }
}
