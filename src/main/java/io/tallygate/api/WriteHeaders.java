package io.tallygate.api;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tallygate.model.ProblemException;
import io.tallygate.platform.http.Call;
import io.vertx.core.http.HttpHeaders;
import org.jspecify.annotations.Nullable;

/** The headers that shape a write. */
public final class WriteHeaders {
  private static final CharSequence PREFER = HttpHeaders.createOptimized("Prefer");
  private static final CharSequence KEY = HttpHeaders.createOptimized("Idempotency-Key");
  private static final Splitter PREFERENCES = Splitter.on(CharMatcher.anyOf(",;")).trimResults();

  private WriteHeaders() {}

  static boolean prefersDurable(Call call) {
    for (String header : call.headers(PREFER)) {
      if (namesDurable(header)) {
        return true;
      }
    }
    return false;
  }

  static boolean namesDurable(String preferences) {
    return PREFERENCES
        .splitToStream(preferences)
        .anyMatch(preference -> Ascii.equalsIgnoreCase(preference, "durable"));
  }

  public static @Nullable String idempotencyKey(Call call) {
    String header = call.header(KEY);
    return header == null ? null : unquote(header);
  }

  /** Takes the key out of an HTTP quoted string. A bare key stays as it is. */
  static String unquote(String key) {
    int last = key.length() - 1;
    if (last < 1 || key.charAt(0) != '"' || key.charAt(last) != '"') {
      return key;
    }
    var bare = new StringBuilder();
    boolean escaped = false;
    for (int i = 1; i < last; i++) {
      char next = key.charAt(i);
      if (next == '"' && !escaped) {
        throw badQuoting();
      }
      escaped = next == '\\' && !escaped;
      if (!escaped) {
        bare.append(next);
      }
    }
    if (escaped) {
      throw badQuoting();
    }
    return bare.toString();
  }

  private static ProblemException badQuoting() {
    return ProblemException.of(
        400, "invalid_header", "In a quoted Idempotency-Key, put a \\ before each \" and \\.");
  }
}
