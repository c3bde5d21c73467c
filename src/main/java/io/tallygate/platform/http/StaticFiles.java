package io.tallygate.platform.http;

import io.tallygate.model.ProblemException;
import io.tallygate.platform.JarResource;
import io.vertx.core.http.MimeMapping;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Serves the files of a web page from memory. Vert.x Web's {@code StaticHandler} would first unpack
 * them from the jar to disk, and the container has no writable file system.
 */
public final class StaticFiles {
  /**
   * A content security policy. Trusted Types make the browser itself refuse to parse a string as
   * markup.
   */
  public static final String OWN_FILES_ONLY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'";

  private final Map<String, Response> files = new HashMap<>();

  /** Reads the jar's files at these paths, so it blocks. */
  public StaticFiles(String contentSecurityPolicy, Stream<String> paths) {
    for (String path : paths.toList()) {
      String type = MimeMapping.mimeTypeForFilename(path) + "; charset=utf-8";
      files.put(
          path.substring(path.lastIndexOf('/') + 1),
          response(type, JarResource.text(path))
              .withHeader("Content-Security-Policy", contentSecurityPolicy));
    }
  }

  /** Builds a response that is sent many times, so its entity tag is computed only once. */
  public static Response response(String contentType, String text) {
    var response = Response.text(contentType, text).withHeader("X-Content-Type-Options", "nosniff");
    return response.withHeader("ETag", PublicCaching.etagOf(response.body()));
  }

  public Response get(String name) {
    Response file = files.get(name);
    if (file == null) {
      throw ProblemException.notFound(
          "unknown_route", "The page has no file " + ProblemException.quote(name) + ".");
    }
    return file;
  }
}
