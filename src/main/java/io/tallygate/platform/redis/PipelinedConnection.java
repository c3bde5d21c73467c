package io.tallygate.platform.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.platform.async.Deadline;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pipelined connection to one server, opened on demand, with a deadline on every command. A
 * command that fails may still run, even much later.
 *
 * <p>Confined to one context.
 */
final class PipelinedConnection {
  private static final Duration ANSWER_LIMIT = Duration.ofSeconds(1);

  /** For each partition: a batch of plain reads, a batch of writes, and a few more. */
  private static final int WAITING_PER_PARTITION = 1024;

  /** A restart or a failover breaks the connection, except behind a proxy that hides it. */
  private static final Duration INFO_MAX_AGE = Duration.ofMillis(500);

  private final Vertx vertx;
  private final Supplier<RedisEndpoint> endpoint;
  private final int maxWaiting;
  private final List<LuaScript> preloaded;
  private @Nullable Session session;

  /** One connection, and what its server last said of itself. */
  private static final class Session {
    final Future<Redis> client;
    final Future<RedisConnection> connection;
    private @Nullable Future<ServerInfo> info;
    private long askedNanos;

    Session(Future<Redis> client, Future<RedisConnection> connection) {
      this.client = client;
      this.connection = connection;
    }

    Future<ServerInfo> info(RedisConnection open) {
      if (info == null || System.nanoTime() - askedNanos > INFO_MAX_AGE.toNanos()) {
        askedNanos = System.nanoTime();
        info =
            open.send(Request.cmd(Command.INFO)).map(reply -> ServerInfo.parse(reply.toString()));
      }
      return info;
    }
  }

  /** Each new connection asks for the endpoint again, and so gets a rotated password. */
  PipelinedConnection(
      Vertx vertx, Supplier<RedisEndpoint> endpoint, int partitions, List<LuaScript> preloaded) {
    this.vertx = vertx;
    this.endpoint = endpoint;
    this.maxWaiting = WAITING_PER_PARTITION * (partitions + 1);
    this.preloaded = preloaded;
  }

  /**
   * Runs a script, with the server's identity and the owner as its last two arguments. Redis
   * forgets scripts when it restarts or is told to, and then gets the source again.
   */
  Future<Response> run(LuaScript.Call call, String owner) {
    return run(Command.EVALSHA, call.script().sha(), call, owner)
        .recover(
            failure ->
                isError(failure, "NOSCRIPT")
                    ? run(Command.EVAL, call.script().source(), call, owner)
                    : failedFuture(failure));
  }

  private Future<Response> run(Command command, String script, LuaScript.Call call, String owner) {
    return exchangeWithInfo(
        (open, server) -> open.send(request(command, script, call, server, owner)));
  }

  /** What the server said of itself on this connection, a moment ago at most. */
  Future<ServerInfo> info() {
    return exchangeWithInfo((open, server) -> succeededFuture(server));
  }

  /** Makes the next script ask the server first. */
  void expireInfo() {
    if (session != null) {
      session.info = null;
    }
  }

  private static Request request(
      Command command, String script, LuaScript.Call call, ServerInfo server, String owner) {
    Request request = Request.cmd(command).arg(script).arg(call.keys().size());
    call.keys().forEach(request::arg);
    for (Object argument : call.arguments()) {
      request.arg(argument instanceof byte[] bytes ? bytes : argument.toString().getBytes(UTF_8));
    }
    return request.arg(server.identity()).arg(owner);
  }

  /**
   * Sends the reads and then the call, in one write. If Redis refuses any of them there are no
   * replies, because the client hides which, and why.
   */
  Future<List<Response>> read(List<Request> reads, LuaScript.Call last, String owner) {
    return exchangeWithInfo(
        (open, server) -> {
          reads.add(request(Command.EVALSHA, last.script().sha(), last, server, owner));
          return open.batch(reads).recover(failure -> withoutReplies(open, failure));
        });
  }

  private Future<List<Response>> withoutReplies(RedisConnection open, Throwable failure) {
    if (!(failure instanceof Response)) {
      return failedFuture(failure);
    }
    if (String.valueOf(failure.getMessage()).contains("NOSCRIPT")) {
      preload(open);
    }
    return succeededFuture(List.of());
  }

  Future<Response> send(Request request) {
    return exchange((used, open) -> open.send(request));
  }

  /** The commands go out on the very connection that the information came from. */
  private <T> Future<T> exchangeWithInfo(
      BiFunction<RedisConnection, ServerInfo, Future<T>> commands) {
    return exchange(
        (used, open) -> used.info(open).compose(server -> commands.apply(open, server)));
  }

  private <T> Future<T> exchange(BiFunction<Session, RedisConnection, Future<T>> commands) {
    Session used = session == null ? open() : session;
    return Deadline.within(
            ANSWER_LIMIT, used.connection.compose(open -> commands.apply(used, open)))
        .onFailure(
            failure -> {
              // Only an error reply shows that the connection still works. After READONLY its
              // server has been demoted, and a new one may reach the primary.
              if (!used.connection.succeeded()
                  || !(failure instanceof Response)
                  || isError(failure, "READONLY")) {
                discard(used);
              }
            });
  }

  private Session open() {
    Future<Redis> client =
        endpoint
            .get()
            .options(vertx, ANSWER_LIMIT)
            .map(options -> Redis.createClient(vertx, options.setMaxWaitingHandlers(maxWaiting)));
    var opened = new Session(client, client.compose(Redis::connect).onSuccess(this::preload));
    session = opened;
    Context owner = vertx.getOrCreateContext();
    Runnable lost = () -> owner.runOnContext(ignored -> discard(opened));
    opened.connection.onSuccess(
        open -> open.exceptionHandler(e -> lost.run()).endHandler(e -> lost.run()));
    return opened;
  }

  private void preload(RedisConnection connection) {
    preloaded.forEach(
        script -> connection.send(Request.cmd(Command.SCRIPT, "LOAD", script.source())));
  }

  /** Closing the connection alone would hand its socket, frozen or not, to the next caller. */
  private void discard(Session broken) {
    if (broken.equals(session)) {
      session = null;
      broken.client.onSuccess(Redis::close);
    }
  }

  void close() {
    if (session != null) {
      discard(session);
    }
  }

  /** Whether Redis answered with an error of one of these kinds. */
  static boolean isError(Throwable failure, String... kinds) {
    String message = String.valueOf(failure.getMessage());
    return Arrays.stream(kinds).anyMatch(kind -> message.startsWith(kind + " "));
  }
}
