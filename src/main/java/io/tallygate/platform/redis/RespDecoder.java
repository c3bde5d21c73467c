package io.tallygate.platform.redis;

import com.google.common.primitives.Bytes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cuts a stream of bytes into messages of Redis's protocol, RESP, in version 2 or 3. */
final class RespDecoder {
  private static final int CRLF = 2;

  /** Far more than any reply that is asked for, so that a wrong server cannot fill the heap. */
  private static final int MAX_VALUE_BYTES = 1 << 20;

  private final Consumer<RespReply> handler;
  private byte[] input = {};
  private int position;

  // The message that is being read.
  private char type;
  private List<byte @Nullable []> values = new ArrayList<>();
  private int missingValues;

  RespDecoder(Consumer<RespReply> handler) {
    this.handler = handler;
  }

  /** Passes each message that these bytes complete to the handler. Throws if they are not RESP. */
  void feed(byte[] more) {
    input =
        position == input.length
            ? more
            : Bytes.concat(Arrays.copyOfRange(input, position, input.length), more);
    position = 0;
    while (readValue()) {
      if (missingValues == 0) {
        var reply = new RespReply(type, values);
        values = new ArrayList<>();
        handler.accept(reply);
      }
    }
    if (input.length - position > MAX_VALUE_BYTES) {
      throw new IllegalArgumentException("a reply is too long");
    }
  }

  /** Reads a value, or the start of a collection. Returns false if it has not all arrived. */
  private boolean readValue() {
    int lineEnd = position;
    while (lineEnd < input.length && input[lineEnd] != '\r') {
      lineEnd++;
    }
    int end = lineEnd + CRLF;
    if (end > input.length) {
      return false;
    }
    char kind = (char) input[position];
    int nested = 0;
    switch (kind) {
      case '+', '-', ':' -> values.add(Arrays.copyOfRange(input, position + 1, lineEnd));
      case '_' -> values.add(null);
      case '*', '~', '>' -> nested = Math.max(0, length(lineEnd));
      case '%' -> nested = 2 * length(lineEnd);
      case '$', '=', '!' -> {
        int length = length(lineEnd);
        if (length >= 0 && length + CRLF > input.length - end) {
          return false;
        }
        values.add(length < 0 ? null : Arrays.copyOfRange(input, end, end + length));
        end += length < 0 ? 0 : length + CRLF;
      }
      default -> throw new IllegalArgumentException("a reply is not in Redis's protocol");
    }
    type = missingValues == 0 ? kind : type;
    missingValues = Math.max(0, missingValues - 1) + nested;
    position = end;
    return true;
  }

  /** The number after the type. Version 2 of the protocol writes a null as a length of -1. */
  private int length(int lineEnd) {
    int length = 0;
    for (int at = position + 1; at < lineEnd; at++) {
      length = 10 * length + input[at] - '0';
    }
    return input[position + 1] == '-' ? -1 : length;
  }
}
