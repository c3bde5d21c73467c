package io.tallygate.platform.redis;

import static io.vertx.core.Future.failedFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.tallygate.platform.UnavailableException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/**
 * Sends commands over a socket, and receives their replies and push messages in the order in which
 * Redis wrote them. Vert.x's Redis client cannot: it drops a waiting command for each push message.
 *
 * <p>Confined to one context.
 */
final class RespSocket {
  private final NetSocket socket;
  private final Consumer<RespReply> onPush;
  private final Runnable onClose;
  private final RespDecoder decoder = new RespDecoder(this::receive);
  private final Deque<Pipeline> waiting = new ArrayDeque<>();
  private boolean closed;

  private record Pipeline(int size, List<RespReply> replies, Promise<List<RespReply>> done) {}

  RespSocket(NetSocket socket, Consumer<RespReply> onPush, Runnable onClose) {
    this.socket = socket;
    this.onPush = onPush;
    this.onClose = onClose;
    socket.handler(this::decode).exceptionHandler(this::close).closeHandler(ignored -> close());
  }

  /** Sends the commands in one write. A reply that is an error does not fail the future. */
  Future<List<RespReply>> send(List<List<String>> commands) {
    if (closed) {
      return failedFuture(closedFailure());
    }
    var text = new StringBuilder(128 * commands.size());
    for (List<String> command : commands) {
      text.append('*').append(command.size()).append("\r\n");
      for (String word : command) {
        text.append('$').append(Utf8.encodedLength(word)).append("\r\n");
        text.append(word).append("\r\n");
      }
    }
    var pipeline = new Pipeline(commands.size(), new ArrayList<>(), Promise.promise());
    waiting.add(pipeline);
    socket.write(Buffer.buffer(text.toString().getBytes(UTF_8))).onFailure(this::close);
    return pipeline.done().future();
  }

  private void decode(Buffer bytes) {
    try {
      decoder.feed(bytes.getBytes());
    } catch (RuntimeException unreadable) {
      close(unreadable);
    }
  }

  private void receive(RespReply reply) {
    if (closed) {
      return;
    }
    if (reply.isPush()) {
      onPush.accept(reply);
      return;
    }
    Pipeline first = waiting.getFirst();
    first.replies().add(reply);
    if (first.replies().size() == first.size()) {
      waiting.remove().done().complete(first.replies());
    }
  }

  /** Fails the commands that are waiting. Nothing more is received. */
  void close() {
    close(closedFailure());
  }

  private void close(Throwable cause) {
    if (!closed) {
      closed = true;
      socket.close();
      onClose.run();
      while (!waiting.isEmpty()) {
        waiting.remove().done().fail(cause);
      }
    }
  }

  private static Throwable closedFailure() {
    return new UnavailableException("the connection was closed");
  }
}
