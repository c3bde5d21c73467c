package io.tallygate.api;

import static io.tallygate.model.ProblemException.badRequest;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tallygate.platform.http.ApiRequest;
import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the headers that affect a write: {@code Prefer} and {@code Idempotency-Key}. */
public final class WriteHeaders {
  private static final CharSequence PREFER = HttpHeaders.createOptimized("Prefer");
  private static final CharSequence KEY = HttpHeaders.createOptimized("Idempotency-Key");
  private static final Splitter PREFERENCES = Splitter.on(CharMatcher.anyOf(",;")).trimResults();
  private static final Pattern QUOTED = Pattern.compile("(?s)\"(?:[^\"\\\\]|\\\\.)*+\"");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");

  private WriteHeaders() {}

  static boolean prefersDurable(ApiRequest request) {
    List<String> lines = request.headers(PREFER);
    return !lines.isEmpty() && namesDurable(String.join(",", lines));
  }

  static boolean namesDurable(String preferences) {
    return PREFERENCES
        .splitToStream(preferences)
        .anyMatch(preference -> Ascii.equalsIgnoreCase(preference, "durable"));
  }

  public static @Nullable String idempotencyKey(ApiRequest request) {
    String header = request.header(KEY);
    return header == null ? null : unquote(header);
  }

  /** Takes the key out of an HTTP quoted string. A bare key stays as it is. */
  static String unquote(String key) {
    if (key.length() < 2 || !key.startsWith("\"") || !key.endsWith("\"")) {
      return key;
    }
    if (!QUOTED.matcher(key).matches()) {
      throw badRequest(
          "invalid_header", "In a quoted Idempotency-Key, put a \\ before each \" and \\.");
    }
    return ESCAPE.matcher(key.substring(1, key.length() - 1)).replaceAll("$1");
  }
}
