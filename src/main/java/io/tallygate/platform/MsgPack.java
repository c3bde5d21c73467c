package io.tallygate.platform;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** Converts MessagePack to and from byte arrays. The Lua scripts use {@code cmsgpack} for it. */
public final class MsgPack {
  /** Most messages are small, and the library's default would clear 8 KiB for each. */
  private static final MessagePack.PackerConfig SMALL =
      new MessagePack.PackerConfig().withBufferSize(512);

  private MsgPack() {}

  @FunctionalInterface
  public interface Writer {
    void write(MessagePacker out) throws IOException;
  }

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

  /** Writes bytes as a MessagePack string, because Lua has no binary type. */
  public static void packBytes(MessagePacker out, byte[] bytes) throws IOException {
    out.packRawStringHeader(bytes.length).writePayload(bytes);
  }

  /** Avoids {@code unpackString}, which allocates a decoder and a large buffer for each message. */
  public static String unpackText(MessageUnpacker in) throws IOException {
    return new String(unpackBytes(in), UTF_8);
  }

  public static byte[] unpackBytes(MessageUnpacker in) throws IOException {
    return in.readPayload(in.unpackRawStringHeader());
  }
}
