package io.tallygate.ops.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a CSV file row by row, in any of the forms that spreadsheets and {@code psql} save. */
final class CsvReader {
  /** Replaces bytes that cannot be decoded. It is a lone surrogate, which valid text never has. */
  static final char UNDECODABLE = '\uDFFF';

  private static final int HEADER_WITHIN_CHARS = 16_384;
  private static final int MAX_ROW_BYTES = 4 << 20;
  private static final Pattern PSQL_FOOTER = Pattern.compile("\\(\\d+ rows?\\)");

  private final InputFile file;
  private final FileKind kind;
  private final ImportOptions options;
  private SourceLine line;
  private long rowBytes;

  /** A row is held back until it is known whether it is the last. */
  private @Nullable CsvRow held;

  CsvReader(InputFile file, FileKind kind, ImportOptions options) {
    this.file = file;
    this.kind = kind;
    this.options = options;
    this.line = new SourceLine(file, 1);
  }

  void read(Consumer<ColumnMapping> onHeader, Consumer<CsvRow> onRow) {
    try (var progress = new ProgressBarPrinter("Reading " + kind, file.size());
        BufferedReader text = decode(open(progress))) {
      var header =
          CsvHeader.find(file, peek(text), names -> new ColumnMapping(names, kind, options));
      parse(header.format().parse(text), header, onHeader, onRow);
    } catch (IOException e) {
      throw TransferException.of("Cannot read " + file, e);
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CSVException
          ? line.error("A quoted cell is not closed, or has text after its closing quote.")
          : TransferException.of("Cannot read " + file, e);
    }
  }

  private InputStream open(ProgressBarPrinter progress) throws IOException {
    IntConsumer counter =
        read -> {
          rowBytes += read;
          if (rowBytes > MAX_ROW_BYTES) {
            throw line.error("The row goes on for over 4 MiB. A quote may not be closed.");
          }
        };
    InputStream bytes = InputFile.open(file.path(), read -> progress.advance(Math.max(read, 0)));
    return BoundedInputStream.builder().setInputStream(bytes).setAfterRead(counter::accept).get();
  }

  private BufferedReader decode(InputStream bytes) throws IOException {
    BOMInputStream withoutBom =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset named = file.isExport() ? UTF_8 : options.encoding;
    Charset charset = withoutBom.hasBOM() ? Charset.forName(withoutBom.getBOMCharsetName()) : named;
    CharsetDecoder decoder = charset.newDecoder().replaceWith(String.valueOf(UNDECODABLE));
    decoder.onMalformedInput(CodingErrorAction.REPLACE);
    decoder.onUnmappableCharacter(CodingErrorAction.REPLACE);
    return new BufferedReader(new InputStreamReader(withoutBom, decoder));
  }

  private static String peek(BufferedReader text) throws IOException {
    var start = new char[HEADER_WITHIN_CHARS];
    text.mark(start.length + 1);
    int length = IOUtils.read(text, start);
    text.reset();
    return new String(start, 0, length);
  }

  private void parse(
      CSVParser parser,
      CsvHeader header,
      Consumer<ColumnMapping> onHeader,
      Consumer<CsvRow> onRow) {
    for (CSVRecord record : parser) {
      if (record.getRecordNumber() == header.record()) {
        header.columns().requireUnambiguous(line);
        onHeader.accept(header.columns());
      } else if (record.getRecordNumber() > header.record() && holdsData(record)) {
        if (held != null) {
          onRow.accept(held);
        }
        held = new CsvRow(line, header, List.of(record.values()), held == null);
      }
      line = new SourceLine(file, parser.getCurrentLineNumber() + 1);
      rowBytes = 0;
    }
    if (held != null) {
      onRow.accept(new CsvRow(held.line(), header, held.cells(), true));
    }
  }

  private static boolean holdsData(CSVRecord record) {
    if (record.size() == 1 && PSQL_FOOTER.matcher(record.get(0)).matches()) {
      return false;
    }
    for (String cell : record.values()) {
      if (!cell.isBlank()) {
        return true;
      }
    }
    return false;
  }
}
