package io.tallygate.ops.transfer;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** A file to import, or the standard input. Either may be compressed with gzip. */
record InputFile(Path path, Origin origin) {
  private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};
  private static final int BUFFER_BYTES = 1 << 16;

  /** What wrote the file. */
  enum Origin {
    ANOTHER_PROGRAM,
    /** {@link Exporter} did, so every cell is exactly what it says. */
    EXPORT,
    /** The same, and from the database that it is now imported into. */
    OWN_EXPORT
  }

  static boolean isStandardInput(Path path) {
    return path.toString().equals("-");
  }

  boolean isExport() {
    return origin != Origin.ANOTHER_PROGRAM;
  }

  boolean isOwnExport() {
    return origin == Origin.OWN_EXPORT;
  }

  /** Returns 0 if the size is unknown. */
  long size() throws IOException {
    return isStandardInput(path) ? 0 : Files.size(path);
  }

  /** Returns the decompressed bytes. The consumer gets the size of each read of the file itself. */
  static InputStream open(Path path, IntConsumer onRead) throws IOException {
    // Unlike the streams of java.nio, a FileInputStream can read a named pipe.
    InputStream file = isStandardInput(path) ? System.in : new FileInputStream(path.toFile());
    var bytes =
        new BufferedInputStream(
            BoundedInputStream.builder().setInputStream(file).setAfterRead(onRead::accept).get(),
            BUFFER_BYTES);
    bytes.mark(GZIP_MAGIC.length);
    boolean compressed = Arrays.equals(bytes.readNBytes(GZIP_MAGIC.length), GZIP_MAGIC);
    bytes.reset();
    return compressed ? new GZIPInputStream(new AlwaysAvailable(bytes), BUFFER_BYTES) : bytes;
  }

  /** Java's gzip reader would take a pause in a pipe for the end, between two joined files. */
  private static final class AlwaysAvailable extends FilterInputStream {
    AlwaysAvailable(InputStream bytes) {
      super(bytes);
    }

    @Override
    public int available() {
      return 1;
    }
  }

  @Override
  public String toString() {
    return isStandardInput(path) ? "Standard input" : path.toString();
  }
}
