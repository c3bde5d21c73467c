package io.tallygate.platform.http;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;

/** Lets browsers and CDNs keep the answers to anonymous reads, and check them cheaply. */
final class PublicCaching {
  private final String cacheControl;

  PublicCaching(Duration maxAge) {
    long seconds = maxAge.toSeconds();
    this.cacheControl = seconds == 0 ? "no-cache" : "public, max-age=" + seconds;
  }

  /** Returns what to send for a read with no credentials. An endpoint's own Cache-Control wins. */
  Response apply(HttpServerRequest read, Response response) {
    String control = response.headers().getOrDefault(Response.CACHE_CONTROL, cacheControl);
    if (response.status() != 200 || control.equals(Response.NO_STORE)) {
      return response;
    }
    String own = response.headers().get("ETag");
    String tag = own == null ? Response.tagOf(response.body().getBytes()) : own;
    return (alreadyHas(read, tag) ? Response.empty(304) : response)
        .withHeader("ETag", tag)
        .withHeader(Response.CACHE_CONTROL, control)
        .withHeader("Vary", "Authorization");
  }

  /** The header lists tags, which a proxy that compresses may have marked as weak. */
  private static boolean alreadyHas(HttpServerRequest read, String tag) {
    return read.headers().getAll(HttpHeaders.IF_NONE_MATCH).stream()
        .anyMatch(tags -> tags.equals("*") || tags.contains(tag));
  }
}
