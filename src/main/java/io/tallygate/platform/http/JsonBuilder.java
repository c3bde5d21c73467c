package io.tallygate.platform.http;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.vertx.core.buffer.Buffer;
import java.util.Arrays;

/**
 * Builds JSON by hand, for the responses that make up nearly all traffic. All others are records.
 * For a feed of 20 targets, Jackson takes at least 7 µs more. The whole request takes about 30.
 */
public final class JsonBuilder {
  private static final int MAX_LONG_CHARS = 20;

  private byte[] bytes;
  private int size;

  public JsonBuilder(int expectedBytes) {
    this.bytes = new byte[expectedBytes];
  }

  /** Adds ASCII as it is. */
  @SuppressWarnings("deprecation") // This getBytes is exact for ASCII, and allocates nothing.
  public JsonBuilder raw(String ascii) {
    makeRoom(ascii.length());
    ascii.getBytes(0, ascii.length(), bytes, size);
    size += ascii.length();
    return this;
  }

  public JsonBuilder raw(char ascii) {
    makeRoom(1);
    bytes[size++] = (byte) ascii;
    return this;
  }

  /** Adds what goes between a string's quotes. */
  public JsonBuilder escaped(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' ' || next > '~' || next == '"' || next == '\\') {
        return raw(JsonStringEncoder.getInstance().quoteAsUTF8(text));
      }
    }
    return raw(text);
  }

  public JsonBuilder number(long number) {
    makeRoom(MAX_LONG_CHARS);
    size = NumberOutput.outputLong(number, bytes, size);
    return this;
  }

  /** Adds a record, as {@link Response#json} would write it. */
  public JsonBuilder value(Record value) {
    return raw(Response.toJson(value));
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes, size);
  }

  public Response toResponse() {
    return Response.jsonBytes(Buffer.buffer(size).appendBytes(bytes, 0, size));
  }

  /** Adds bytes that are already JSON. */
  public JsonBuilder raw(byte[] more) {
    makeRoom(more.length);
    System.arraycopy(more, 0, bytes, size, more.length);
    size += more.length;
    return this;
  }

  private void makeRoom(int more) {
    if (size + more > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + more));
    }
  }
}
