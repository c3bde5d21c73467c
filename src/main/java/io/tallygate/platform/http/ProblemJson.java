package io.tallygate.platform.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.tallygate.model.Problem;
import io.tallygate.platform.metrics.Meters;

/**
 * A problem in the form of RFC 9457.
 *
 * @param retryAfterSeconds repeats the header, because a problem inside a batch has no headers
 */
public record ProblemJson(
    String title,
    int status,
    String code,
    String detail,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int retryAfterSeconds) {
  /** Every problem that is sent passes through here, so this is also where problems are counted. */
  public static ProblemJson of(Problem problem) {
    Meters.problems(problem.code()).increment();
    String title = HttpResponseStatus.valueOf(problem.status()).reasonPhrase();
    return new ProblemJson(
        title, problem.status(), problem.code(), problem.detail(), problem.retryAfterSeconds());
  }
}
