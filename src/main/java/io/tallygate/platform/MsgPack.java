package io.tallygate.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** MessagePack to and from byte arrays. Lua reads and writes the same with {@code cmsgpack}. */
public final class MsgPack {
  /** Most messages are small, and the library's default would clear 8 KiB for each. */
  private static final MessagePack.PackerConfig SMALL =
      new MessagePack.PackerConfig().withBufferSize(512);

  private MsgPack() {}

  /** Writes a message. */
  @FunctionalInterface
  public interface Writer {
    void write(MessagePacker out) throws IOException;
  }

  /** Reads a message. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(MessageUnpacker in) throws IOException;
  }

  public static byte[] pack(Writer writer) {
    try (MessageBufferPacker out = SMALL.newBufferPacker()) {
      writer.write(out);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static <T> T unpack(byte[] message, Reader<T> reader) {
    try (MessageUnpacker in = MessagePack.newDefaultUnpacker(message)) {
      return reader.read(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes bytes as a string: Lua has no other type for them. */
  public static void packBytes(MessagePacker out, byte[] bytes) throws IOException {
    out.packRawStringHeader(bytes.length).writePayload(bytes);
  }

  /** The library's own way sets up a decoder and a large buffer for each message. */
  public static String unpackText(MessageUnpacker in) throws IOException {
    return new String(unpackBytes(in), UTF_8);
  }

  public static byte[] unpackBytes(MessageUnpacker in) throws IOException {
    return in.readPayload(in.unpackRawStringHeader());
  }
}
