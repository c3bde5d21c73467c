package io.tallygate.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import io.tallygate.model.Problem;

/** Ends a call with a problem. It is an answer rather than a fault, so it has no stack trace. */
public final class Refusal extends RuntimeException {
  private static final int MAX_QUOTED_CHARS = 80;

  private final Problem problem;

  public Refusal(Problem problem) {
    super(problem.detail(), null, false, false);
    this.problem = problem;
  }

  public static Refusal of(int status, String code, String detail) {
    return new Refusal(Problem.of(status, code, detail));
  }

  public static Refusal unauthorized(String detail) {
    return of(401, "unauthorized", detail);
  }

  /** Makes a caller's text fit for a detail: in quotes, short, and with no lone surrogate. */
  public static String quote(String text) {
    String brief = Ascii.truncate(text, MAX_QUOTED_CHARS, "...");
    return "'" + new String(brief.getBytes(UTF_8), UTF_8) + "'";
  }

  public Problem problem() {
    return problem;
  }
}
