package io.tallygate.platform.redis;

import static io.tallygate.platform.redis.PipelinedConnection.INFO_MAX_AGE;
import static io.tallygate.platform.redis.PipelinedConnection.TIMEOUT;

import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.async.Timeouts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A connection for reads, opened on demand, with Redis's {@code CLIENT TRACKING} turned on. Redis
 * reports a change to any key that was read here, and does so before it replies to a later command.
 * Where tracking is not allowed, the reads work all the same.
 *
 * <p>Confined to one context.
 */
final class TrackingConnection {
  private static final String NEEDS_NO_PASSWORD = "without any password configured";

  private final Vertx vertx;
  private final Supplier<RedisEndpoint> endpoint;
  private final KeyListener listener;
  private @Nullable Session session;

  TrackingConnection(Vertx vertx, Supplier<RedisEndpoint> endpoint, KeyListener listener) {
    this.vertx = vertx;
    this.endpoint = endpoint;
    this.listener = listener;
  }

  /** Sends the reads and then the call, in one write. The call's arguments must be text. */
  Future<ReadReplies> read(List<List<String>> reads, LuaScript.Call last, String owner) {
    Session used = session == null ? new Session(endpoint.get()) : session;
    session = used;
    return Timeouts.within(TIMEOUT, used.read(reads, last, owner))
        .onFailure(failure -> used.close());
  }

  void close() {
    if (session != null) {
      session.close();
    }
  }

  /** One connection, with its server's latest INFO. */
  private final class Session {
    private final NetClient client;
    private final Future<RespSocket> socket;
    private final Future<RespSocket> loggedIn;
    private @Nullable Future<RedisServerInfo> info;
    private long askedNanos;
    private boolean scriptIsLoaded;

    /** Only a report proves that tracking works. A proxy may accept the command, and send none. */
    private boolean tracked;

    Session(RedisEndpoint server) {
      this.client = vertx.createNetClient(server.network(TIMEOUT));
      this.socket =
          server
              .resolve(vertx)
              .compose(address -> client.connect(address.getPort(), address.getHost()))
              .map(open -> new RespSocket(open, this::onPush, this::close));
      this.loggedIn = socket.compose(open -> logIn(open, server.loginCommands()));
    }

    /** Only version 3 of the protocol has push messages. The last two commands may fail. */
    private Future<RespSocket> logIn(RespSocket open, List<List<String>> login) {
      var commands = new ArrayList<>(login);
      commands.add(List.of("HELLO", "3"));
      commands.add(List.of("CLIENT", "TRACKING", "ON"));
      return open.send(commands)
          .map(
              replies -> {
                replies.subList(0, login.size()).stream()
                    .filter(reply -> !String.valueOf(reply.text(0)).contains(NEEDS_NO_PASSWORD))
                    .forEach(TrackingConnection::textOrThrow);
                return open;
              });
    }

    Future<ReadReplies> read(List<List<String>> reads, LuaScript.Call last, String owner) {
      return loggedIn
          .compose(
              open ->
                  info(open)
                      .compose(
                          server -> {
                            var commands = new ArrayList<>(reads);
                            commands.add(eval(last, server, owner));
                            return open.send(commands);
                          }))
          .map(
              replies -> {
                scriptIsLoaded = !replies.get(reads.size()).isError();
                return new ReadReplies(replies, tracked);
              });
    }

    private Future<RedisServerInfo> info(RespSocket open) {
      if (info == null || System.nanoTime() - askedNanos > INFO_MAX_AGE.toNanos()) {
        askedNanos = System.nanoTime();
        info =
            open.send(List.of(List.of("INFO")))
                .map(replies -> RedisServerInfo.parse(textOrThrow(replies.get(0))));
      }
      return info;
    }

    private List<String> eval(LuaScript.Call call, RedisServerInfo server, String owner) {
      var words = new ArrayList<String>();
      words.add(scriptIsLoaded ? "EVALSHA" : "EVAL");
      words.add(scriptIsLoaded ? call.script().sha() : call.script().source());
      words.add(Integer.toString(call.keys().size()));
      words.addAll(call.keys());
      call.arguments().forEach(argument -> words.add(argument.toString()));
      words.add(server.identity());
      words.add(owner);
      return words;
    }

    /** The message is "invalidate" and the keys, or a null in their place after a flush. */
    private void onPush(RespReply push) {
      for (int i = 1; "invalidate".equals(push.text(0)) && i < push.values().size(); i++) {
        tracked = true;
        String key = push.text(i);
        if (key == null) {
          listener.anyKeyChanged();
        } else {
          listener.keyChanged(key);
        }
      }
    }

    void close() {
      if (equals(session)) {
        session = null;
        listener.anyKeyChanged();
        socket.onSuccess(RespSocket::close);
        client.close();
      }
    }
  }

  private static String textOrThrow(RespReply reply) {
    String text = String.valueOf(reply.text(0));
    if (reply.isError()) {
      throw new UnavailableException(text);
    }
    return text;
  }
}
