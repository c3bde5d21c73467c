package io.tallygate.platform.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import io.tallygate.model.ProblemException;
import java.util.HexFormat;

/**
 * Turns what arrived into text, and refuses what is not UTF-8.
 *
 * <p>The usual decoders put U+FFFD for a bad byte, which would make different ids equal. Netty
 * gives the request line and the headers as one char for each byte.
 */
final class Decoding {
  private Decoding() {}

  static String pathSegment(String raw) {
    return percentEncoded(raw, "The path");
  }

  static String queryValue(String raw) {
    return percentEncoded(raw.replace('+', ' '), "The query");
  }

  static String headerValue(String raw, CharSequence name) {
    return isAscii(raw) ? raw : utf8(raw.getBytes(ISO_8859_1), "The header " + name);
  }

  static String utf8(byte[] bytes, String where) {
    return utf8(bytes, bytes.length, where);
  }

  private static String utf8(byte[] bytes, int length, String where) {
    if (!Utf8.isWellFormed(bytes, 0, length)) {
      throw ProblemException.of(400, "invalid_encoding", where + " is not valid UTF-8.");
    }
    return new String(bytes, 0, length, UTF_8);
  }

  private static String percentEncoded(String raw, String where) {
    if (raw.indexOf('%') < 0 && isAscii(raw)) {
      return raw;
    }
    var bytes = new byte[raw.length()];
    int length = 0;
    int at = 0;
    while (at < raw.length()) {
      boolean escaped = raw.charAt(at) == '%';
      bytes[length++] = (byte) (escaped ? escapedByte(raw, at, where) : raw.charAt(at));
      at += escaped ? 3 : 1;
    }
    return utf8(bytes, length, where);
  }

  private static int escapedByte(String raw, int percent, String where) {
    if (percent + 2 >= raw.length()
        || !HexFormat.isHexDigit(raw.charAt(percent + 1))
        || !HexFormat.isHexDigit(raw.charAt(percent + 2))) {
      throw ProblemException.of(
          400, "invalid_encoding", where + " has a % without two hex digits; write % as %25.");
    }
    return HexFormat.fromHexDigits(raw, percent + 1, percent + 3);
  }

  private static boolean isAscii(String raw) {
    for (int i = 0; i < raw.length(); i++) {
      if (raw.charAt(i) > Ascii.MAX) {
        return false;
      }
    }
    return true;
  }
}
