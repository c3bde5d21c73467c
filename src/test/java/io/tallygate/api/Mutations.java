package io.tallygate.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import com.nimbusds.jose.util.Base64URL;
import io.tallygate.api.AccessTable.Row;
import io.tallygate.platform.http.PageRequest;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Spoils good requests at random. Their text has one char for each byte that is sent. */
final class Mutations {
  private static final List<String> WORDS =
      List.of(
          "",
          ".",
          "..",
          "%",
          "%zz",
          "%00",
          "%ff",
          "%2F",
          "%0a",
          "%ed%a0%80",
          "%F0%9F%98%80",
          "\u00ff",
          "+",
          "'",
          "\"",
          "\\",
          "{}",
          "*",
          "0",
          "-1",
          "1",
          "200",
          "1e3",
          "2147483648",
          "9223372036854775807",
          "-9223372036854775808",
          "99999999999999999999",
          "null",
          "ada",
          "post",
          "like",
          "view",
          "durable",
          "post%2Fada",
          "top",
          "now",
          "a".repeat(200),
          "a".repeat(201),
          "2030-01-31T09:30:00Z",
          "0000-01-01T00:00:00Z",
          "%2B1000000000-12-31T23:59:59Z",
          "2016-12-31T23:59:60Z");
  private static final List<String> VALUES =
      List.of(
          "null",
          "true",
          "0",
          "1",
          "-1",
          "1.5",
          "1e400",
          "9007199254740991",
          "-9007199254740992",
          "9223372036854775808",
          "\"\"",
          "\"ada\"",
          "\"\\u0000\"",
          "\"\\ud800\"",
          "\"\u00ff\"",
          "\"unreact\"",
          "\"-1000000000-01-01T00:00:00Z\"",
          "[]",
          "{}",
          "[null]",
          "[".repeat(100));
  private static final List<String> PARAMETERS =
      List.of(
          "user", "at", "id", "limit", "cursor", "hours", "target", "tag", "days", "order", "type",
          "counter", "from", "other");
  private static final List<String> HEADERS =
      List.of(
          "Authorization",
          "Idempotency-Key",
          "Prefer",
          "If-None-Match",
          "Origin",
          "X-Forwarded-For",
          "X-Request-Id",
          "Content-Type",
          "Content-Encoding",
          "Upgrade");
  private static final List<String> FIELDS =
      List.of(
          "op",
          "type",
          "id",
          "counter",
          "user",
          "at",
          "delta",
          "key",
          "changes",
          "lines",
          "maxPerUser");
  private static final Pattern JSON_VALUE = Pattern.compile("(?<=: )(\"[^\"]*\"|-?\\d+)");

  private final Random random;

  record Attempt(
      boolean admin,
      String method,
      String uri,
      Map<String, String> headers,
      @Nullable String body) {
    Reply send(Client client) {
      for (var header : headers.entrySet()) {
        client = client.withHeader(header.getKey(), header.getValue());
      }
      var bytes = body == null ? null : body.getBytes(ISO_8859_1);
      return admin ? client.admin(method, uri, bytes) : client.call(method, uri, bytes);
    }
  }

  Mutations(Random random) {
    this.random = random;
  }

  /** Spoils few parts at a time, so that many attempts get past the first check. */
  Attempt of(Row row) {
    var uri = Splitter.on('?').splitToList(row.uri());
    var path = oneIn(3) ? path(uri.get(0)) : uri.get(0);
    var query = new ArrayList<>(oneIn(4) ? List.of() : uri.subList(1, uri.size()));
    while (oneIn(3)) {
      query.add(parameter());
    }
    var headers = new HashMap<String, String>();
    while (oneIn(3)) {
      var name = pick(HEADERS);
      headers.put(name, name.equals("Authorization") ? credential() : pick(WORDS) + pick(WORDS));
    }
    var method =
        oneIn(20)
            ? pick(List.of("GET", "HEAD", "PUT", "POST", "DELETE", "PATCH", "OTHER"))
            : row.method();
    return new Attempt(
        row.admin(), method, path + "?" + String.join("&", query), headers, body(row));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  private String path(String good) {
    var segments = new ArrayList<>(Splitter.on('/').splitToList(good));
    int last = segments.size() - 1;
    segments.set(Math.max(1, last - random.nextInt(4)), pick(WORDS));
    return String.join("/", segments) + (oneIn(10) ? "/" + pick(WORDS) : "");
  }

  private String parameter() {
    if (oneIn(3)) {
      return "cursor="
          + PageRequest.cursor(pick(WORDS) + pick(List.of("", " ", " \0")) + pick(WORDS));
    }
    if (oneIn(6)) {
      // Few words make a time, and only a time gets as far as the check of its age.
      return "at=" + pick(List.of("0", "-1", "2016-12-31T23:59:60Z", "2130-01-31T09:30:00Z"));
    }
    return pick(PARAMETERS) + (oneIn(10) ? "" : "=" + pick(WORDS));
  }

  private String credential() {
    var header =
        "{\"alg\": %s, \"%s\": %s}"
            .formatted(
                oneIn(4)
                    ? pick(VALUES)
                    : pick(List.of("\"HS256\"", "\"RS256\"", "\"ES256\"", "\"none\"")),
                pick(List.of("kid", "crit", "jwk", "x5c", "x5t#S256", "b64", "typ")),
                oneIn(3) ? "\"ec\"" : pick(VALUES));
    var forged =
        Base64URL.encode(header)
            + "."
            + Base64URL.encode(pick(VALUES))
            + "."
            + Base64URL.encode(pick(WORDS));
    return pick(List.of("", "Bearer ", "Bearer ")) + (oneIn(4) ? pick(WORDS) : forged);
  }

  private @Nullable String body(Row row) {
    var good = row.uri().startsWith("/v1/changes") ? changes() : row.body();
    if (good == null) {
      return oneIn(10) ? pick(VALUES) : null;
    }
    var body =
        JSON_VALUE
            .matcher(good)
            .replaceAll(value -> Matcher.quoteReplacement(oneIn(6) ? pick(VALUES) : value.group()));
    if (oneIn(4)) {
      body =
          body.replaceFirst(
              "}", Matcher.quoteReplacement(", \"%s\": %s}".formatted(pick(FIELDS), pick(VALUES))));
    }
    return oneIn(10) ? body.substring(0, random.nextInt(body.length())) : body;
  }

  private String changes() {
    var change =
        "{\"op\": \"%s\", \"type\": \"post\", \"id\": \"ada\", \"counter\": \"%s\", \"user\": \"ada\"}";
    return "{\"changes\": [%s]}"
        .formatted(oneIn(2) ? change.formatted("add", "view") : change.formatted("react", "like"));
  }
}
