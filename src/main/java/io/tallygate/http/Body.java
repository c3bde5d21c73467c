package io.tallygate.http;

import com.google.common.primitives.Longs;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import org.jspecify.annotations.Nullable;

/** The body of a request that announces one: read up to a bound, or else thrown away. */
final class Body {
  static final int MAX_BYTES = 256 * 1024;

  /** Closing on a client that is still sending can cost it the reply, so some excess is let in. */
  private static final int MAX_DISCARDED_BYTES = 16 * 1024 * 1024;

  private final HttpServerRequest request;
  private boolean clientAwaitsContinue;
  private boolean tooLarge;
  private @Nullable Future<Buffer> content;

  Body(HttpServerRequest request) {
    this.request = request;
    this.clientAwaitsContinue =
        request.version() != HttpVersion.HTTP_1_0
            && request.headers().contains(HttpHeaders.EXPECT, HttpHeaders.CONTINUE, true);
  }

  static boolean isAnnounced(HttpServerRequest request) {
    return declaredLength(request) > 0 || request.headers().contains(HttpHeaders.TRANSFER_ENCODING);
  }

  Future<Buffer> read() {
    if (content == null) {
      content = startReading();
    }
    return content;
  }

  private Future<Buffer> startReading() {
    if (declaredLength(request) > MAX_BYTES) {
      return Future.failedFuture(refuseAsTooLarge());
    }
    if (clientAwaitsContinue) {
      clientAwaitsContinue = false;
      request.response().writeContinue();
    }
    Promise<Buffer> whole = Promise.promise();
    Buffer gathered = Buffer.buffer();
    request
        .handler(chunk -> gather(chunk, gathered, whole))
        .endHandler(end -> whole.tryComplete(gathered))
        .exceptionHandler(
            failure -> whole.tryFail(Refusal.of(400, "malformed_http", "The body is cut short.")));
    return whole.future();
  }

  /** Deals with what is still to come once the reply is decided, before the reply is sent. */
  void discardRest() {
    if (request.isEnded()) {
      return;
    }
    request.handler(
        chunk -> {
          if (request.bytesRead() > MAX_DISCARDED_BYTES) {
            request.connection().close();
          }
        });
    // The client may now send the body or leave it out, so the next request's start is unknown.
    if (clientAwaitsContinue || tooLarge) {
      request.response().putHeader(HttpHeaders.CONNECTION, HttpHeaders.CLOSE);
      request.endHandler(end -> request.connection().close());
    }
  }

  private void gather(Buffer chunk, Buffer gathered, Promise<Buffer> whole) {
    if (gathered.length() + chunk.length() > MAX_BYTES) {
      whole.tryFail(refuseAsTooLarge());
    } else {
      gathered.appendBuffer(chunk);
    }
  }

  private Refusal refuseAsTooLarge() {
    tooLarge = true;
    return Refusal.of(413, "body_too_large", "The body is over " + MAX_BYTES / 1024 + " KiB.");
  }

  private static long declaredLength(HttpServerRequest request) {
    String header = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    Long length = header == null ? null : Longs.tryParse(header);
    return length == null ? 0 : length;
  }
}
