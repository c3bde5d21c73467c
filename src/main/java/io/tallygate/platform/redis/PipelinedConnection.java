package io.tallygate.platform.redis;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.platform.async.Timeouts;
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
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pipelined connection to one server, opened on demand, with a timeout on every command. A
 * command that times out may still run, even much later.
 *
 * <p>Confined to one context.
 */
final class PipelinedConnection {
  static final Duration TIMEOUT = Duration.ofSeconds(1);

  private static final int WAITING_PER_PARTITION = 1024;

  /** A proxy can hide a failover by keeping the connection open, so INFO is refreshed often. */
  static final Duration INFO_MAX_AGE = Duration.ofMillis(500);

  private final Vertx vertx;
  private final Supplier<RedisEndpoint> endpoint;
  private final IntSupplier partitions;
  private final List<LuaScript> preloaded;
  private @Nullable Session session;

  /** One connection, with its server's latest INFO. */
  private static final class Session {
    final Future<Redis> client;
    final Future<RedisConnection> connection;
    private @Nullable Future<RedisServerInfo> info;
    private long askedNanos;

    Session(Future<Redis> client, Future<RedisConnection> connection) {
      this.client = client;
      this.connection = connection;
    }

    Future<RedisServerInfo> info(RedisConnection open) {
      if (info == null || System.nanoTime() - askedNanos > INFO_MAX_AGE.toNanos()) {
        askedNanos = System.nanoTime();
        info =
            open.send(Request.cmd(Command.INFO))
                .map(reply -> RedisServerInfo.parse(reply.toString()));
      }
      return info;
    }
  }

  /** Each new connection asks for the endpoint again, and so gets a rotated password. */
  PipelinedConnection(
      Vertx vertx,
      Supplier<RedisEndpoint> endpoint,
      IntSupplier partitions,
      List<LuaScript> preloaded) {
    this.vertx = vertx;
    this.endpoint = endpoint;
    this.partitions = partitions;
    this.preloaded = preloaded;
  }

  /** Runs a script. If Redis has lost it, as at a restart, the call is repeated with the source. */
  Future<Response> run(LuaScript.Call call, String owner) {
    return eval(Command.EVALSHA, call, owner)
        .recover(
            cause ->
                isError(cause, "NOSCRIPT") ? eval(Command.EVAL, call, owner) : failedFuture(cause));
  }

  private Future<Response> eval(Command command, LuaScript.Call call, String owner) {
    return exchangeWithInfo((open, server) -> open.send(request(command, call, server, owner)));
  }

  /** The server's INFO, which is at most {@link #INFO_MAX_AGE} old. */
  Future<RedisServerInfo> info() {
    return exchangeWithInfo((open, server) -> succeededFuture(server));
  }

  /** Makes the next script refresh the INFO first. */
  void expireInfo() {
    if (session != null) {
      session.info = null;
    }
  }

  /** Every script gets the server's identity and the owner as its last two arguments. */
  private static Request request(
      Command command, LuaScript.Call call, RedisServerInfo server, String owner) {
    String script = command == Command.EVAL ? call.script().source() : call.script().sha();
    Request request = Request.cmd(command).arg(script).arg(call.keys().size());
    call.keys().forEach(request::arg);
    for (Object argument : call.arguments()) {
      request.arg(argument instanceof byte[] bytes ? bytes : argument.toString().getBytes(UTF_8));
    }
    return request.arg(server.identity()).arg(owner);
  }

  Future<Response> send(Request request) {
    return exchange((used, open) -> open.send(request));
  }

  /** Sends the commands on the connection that the INFO came from, so both concern one server. */
  private <T> Future<T> exchangeWithInfo(
      BiFunction<RedisConnection, RedisServerInfo, Future<T>> commands) {
    return exchange(
        (used, open) -> used.info(open).compose(server -> commands.apply(open, server)));
  }

  private <T> Future<T> exchange(BiFunction<Session, RedisConnection, Future<T>> commands) {
    Session used = session == null ? open() : session;
    return Timeouts.within(TIMEOUT, used.connection.compose(open -> commands.apply(used, open)))
        .onFailure(failure -> discardIfBroken(used, failure));
  }

  private void discardIfBroken(Session used, Throwable failure) {
    // Only an error reply shows that the connection still works. READONLY means that its server
    // was demoted, and a new connection to the same address may reach the new master.
    if (!used.connection.succeeded() || !isReply(failure) || isError(failure, "READONLY")) {
      discard(used);
    }
  }

  private Session open() {
    int maxWaiting = WAITING_PER_PARTITION * (partitions.getAsInt() + 1);
    Future<Redis> client =
        endpoint
            .get()
            .options(vertx, TIMEOUT)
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

  /** Closes the whole client. Closing the connection would only return its socket for reuse. */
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

  /** Whether the server sent this error. The client uses the same type for a lost connection. */
  static boolean isReply(Throwable failure) {
    return failure instanceof Response && !"CONNECTION_CLOSED".equals(failure.getMessage());
  }

  /** Whether Redis answered with an error of one of these kinds. */
  static boolean isError(Throwable failure, String... kinds) {
    String message = String.valueOf(failure.getMessage());
    return Arrays.stream(kinds).anyMatch(kind -> message.startsWith(kind + " "));
  }
}
