package io.tallygate.platform.http;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.io.NumberOutput;
import io.netty.buffer.Unpooled;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.buffer.BufferInternal;
import java.util.Arrays;

/**
 * JSON that is put together piece by piece, in the array that is sent. It is for the replies that
 * make up nearly all traffic; the others use a {@link JsonWriter}.
 */
public final class JsonText {
  private static final int LONGEST_NUMBER = 20;

  private byte[] bytes;
  private int size;

  public JsonText(int expectedBytes) {
    this.bytes = new byte[expectedBytes];
  }

  /** Adds ASCII as it is. */
  @SuppressWarnings("deprecation") // exact for ASCII, and a plain copy
  public JsonText raw(String ascii) {
    makeRoom(ascii.length());
    ascii.getBytes(0, ascii.length(), bytes, size);
    size += ascii.length();
    return this;
  }

  public JsonText raw(char ascii) {
    makeRoom(1);
    bytes[size++] = (byte) ascii;
    return this;
  }

  /** Adds what goes between a string's quotes. */
  public JsonText escaped(String text) {
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (next < ' ' || next > '~' || next == '"' || next == '\\') {
        return add(JsonStringEncoder.getInstance().quoteAsUTF8(text));
      }
    }
    return raw(text);
  }

  public JsonText number(long number) {
    makeRoom(LONGEST_NUMBER);
    size = NumberOutput.outputLong(number, bytes, size);
    return this;
  }

  public JsonText value(JsonWriter value) {
    return add(value.toBytes());
  }

  Buffer toBuffer() {
    return BufferInternal.buffer(Unpooled.wrappedBuffer(bytes, 0, size));
  }

  private JsonText add(byte[] more) {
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
