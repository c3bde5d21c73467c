package io.tallygate.platform.http;

import static io.tallygate.model.ProblemException.badRequest;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import io.netty.handler.codec.http.QueryStringDecoder;

/**
 * Decodes the text of a request, and rejects what is not UTF-8. The decoders of Vert.x replace an
 * invalid byte with U+FFFD, which would make different ids equal.
 */
final class StrictDecoder {
  private StrictDecoder() {}

  static String pathSegment(String raw) {
    // A plus sign stands for a space only in a query.
    return isPlain(raw) ? raw : percentDecode(raw.replace("+", "%2B"), "The path");
  }

  static String queryValue(String raw) {
    return isPlain(raw) ? raw : percentDecode(raw, "The query");
  }

  /** Most ids need no decoding, and a feed has many of them. */
  private static boolean isPlain(String raw) {
    for (int i = 0; i < raw.length(); i++) {
      char next = raw.charAt(i);
      if (next == '%' || next == '+' || next > Ascii.MAX) {
        return false;
      }
    }
    return true;
  }

  private static String percentDecode(String raw, String where) {
    try {
      return utf8(QueryStringDecoder.decodeComponent(raw, ISO_8859_1), where);
    } catch (IllegalArgumentException e) {
      throw badRequest(
          "invalid_encoding", where + " has a % without two hex digits; write % as %25.");
    }
  }

  /** Takes one char for each byte, which is how Netty presents the request line and headers. */
  static String utf8(String bytes, String where) {
    return CharMatcher.ascii().matchesAllOf(bytes)
        ? bytes
        : utf8(bytes.getBytes(ISO_8859_1), where);
  }

  static String utf8(byte[] bytes, String where) {
    if (!Utf8.isWellFormed(bytes)) {
      throw badRequest("invalid_encoding", where + " is not valid UTF-8.");
    }
    return new String(bytes, UTF_8);
  }
}
