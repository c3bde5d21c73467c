package io.tallygate.platform.http;

import com.google.common.hash.Hashing;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;

/** Lets browsers and CDNs cache the responses to anonymous reads, and revalidate them cheaply. */
final class PublicCaching {
  private final String cacheControl;

  PublicCaching(Duration maxAge) {
    long seconds = maxAge.toSeconds();
    this.cacheControl = seconds == 0 ? "no-cache" : "public, max-age=" + seconds;
  }

  static String etagOf(Buffer body) {
    return "\"" + Hashing.farmHashFingerprint64().hashBytes(body.getBytes()) + '"';
  }

  /** Returns what to send for a request with no credentials, which may be a 304. */
  Response apply(HttpServerRequest request, Response response) {
    boolean isRead =
        request.method().equals(HttpMethod.GET) || request.method().equals(HttpMethod.HEAD);
    if (!isRead || response.status() != 200 || response.headers().containsKey("Cache-Control")) {
      return response;
    }
    String varies = response.headers().get("Vary");
    String known = response.headers().get("ETag");
    String etag = known == null ? etagOf(response.body()) : known;
    return (clientHas(request, etag) ? Response.empty(304) : response)
        .withHeader("ETag", etag)
        .withHeader("Cache-Control", cacheControl)
        .withHeader("Vary", varies == null ? "Authorization" : varies + ", Authorization");
  }

  /** The header is a list, and a proxy that compresses may have put "W/" before a tag. */
  private static boolean clientHas(HttpServerRequest request, String etag) {
    return request.headers().getAll(HttpHeaders.IF_NONE_MATCH).stream()
        .anyMatch(tags -> tags.equals("*") || tags.contains(etag));
  }
}
