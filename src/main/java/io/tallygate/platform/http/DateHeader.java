package io.tallygate.platform.http;

import io.netty.handler.codec.DateFormatter;
import io.vertx.core.http.HttpHeaders;
import java.time.Instant;
import java.util.Date;

/** The value of {@code Date}, by which a client can correct its clock. Formatted once a second. */
final class DateHeader {
  private record Formatted(long second, CharSequence text) {}

  private static volatile Formatted latest = new Formatted(0, "");

  private DateHeader() {}

  static CharSequence now() {
    long second = System.currentTimeMillis() / 1000;
    Formatted known = latest;
    if (known.second() != second) {
      String text = DateFormatter.format(Date.from(Instant.ofEpochSecond(second)));
      known = new Formatted(second, HttpHeaders.createOptimized(text));
      latest = known;
    }
    return known.text();
  }
}
