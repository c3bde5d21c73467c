package io.tallygate.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.vertx.core.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a request with an error response. That is an expected outcome, so it has no stack trace. */
public final class ProblemException extends RuntimeException {
  private static final Logger log = LoggerFactory.getLogger(ProblemException.class);
  private static final int MAX_QUOTED_CHARS = 80;

  private final Problem problem;

  public ProblemException(Problem problem) {
    super(problem.detail(), null, false, false);
    this.problem = problem;
  }

  public static ProblemException of(int status, String code, String detail) {
    return new ProblemException(Problem.of(status, code, detail));
  }

  public static ProblemException badRequest(String code, String detail) {
    return of(400, code, detail);
  }

  public static ProblemException unauthorized(String detail) {
    return of(401, "unauthorized", detail);
  }

  public static ProblemException forbidden(String detail) {
    return of(403, "forbidden", detail);
  }

  public static ProblemException notFound(String code, String detail) {
    return of(404, code, detail);
  }

  /** Turns a failure of PostgreSQL into a 503, for a request that only PostgreSQL can serve. */
  public static <T> Future<T> withoutDatabase(Throwable cause) {
    log.debug("PostgreSQL did not answer", cause);
    Problem problem = Problem.unavailable("This needs PostgreSQL, which has not answered.");
    return Future.failedFuture(new ProblemException(problem));
  }

  public static boolean is(Throwable failure, Problem problem) {
    return failure instanceof ProblemException expected && expected.problem.equals(problem);
  }

  /** Quotes a caller's text for a message. It is shortened, and lone surrogates are replaced. */
  public static String quote(String text) {
    String brief = Ascii.truncate(text, MAX_QUOTED_CHARS, "...");
    return "'" + new String(brief.getBytes(UTF_8), UTF_8) + "'";
  }

  public Problem problem() {
    return problem;
  }
}
