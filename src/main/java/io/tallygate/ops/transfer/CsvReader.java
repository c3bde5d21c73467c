package io.tallygate.ops.transfer;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** Reads a CSV file row by row, in any of the forms that spreadsheets and {@code psql} save. */
final class CsvReader {
  /** Replaces bytes that cannot be decoded. It is a lone surrogate, which valid text never has. */
  static final char UNDECODABLE = '\uDFFF';

  private static final int HEADER_WITHIN_CHARS = 16_384;
  private static final int MAX_ROW_BYTES = 4 << 20;
  private static final Pattern PSQL_FOOTER = Pattern.compile("\\(\\d+ rows?\\)");

  private final Path path;
  private final Charset encoding;
  private SourceLine line;
  private long rowBytes;

  /** The encoding applies unless the file has a byte-order mark. */
  CsvReader(Path path, Charset encoding) {
    this.path = path;
    this.encoding = encoding;
    this.line = new SourceLine(path, 1);
  }

  /** The requested cells of one row. A cell that the file lacks is empty. */
  record Row(SourceLine line, List<String> cells, String separator) {
    @SuppressWarnings("AnnotateFormatMethod")
    TransferException error(String format, Object... arguments) {
      return line.error(String.format(format, arguments));
    }
  }

  /** Each row has the cells of the required columns, in order, and then the optional ones. */
  void read(List<String> required, List<String> optional, Consumer<Row> rows) {
    try (var progress = new ProgressBarPrinter("Reading " + path.getFileName(), Files.size(path));
        BufferedReader text = decode(open(progress))) {
      CsvHeader header = CsvHeader.find(path, peek(text), required);
      List<String> columns = Stream.concat(required.stream(), optional.stream()).toList();
      parse(header.format().parse(text), header, columns, rows);
    } catch (IOException e) {
      throw TransferException.of("Cannot read " + path, e);
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CSVException
          ? line.error("A quoted cell is not closed, or has text after its closing quote.")
          : TransferException.of("Cannot read " + path, e);
    }
  }

  private InputStream open(ProgressBarPrinter progress) throws IOException {
    IntConsumer counter =
        read -> {
          progress.advance(Math.max(read, 0));
          rowBytes += read;
          if (rowBytes > MAX_ROW_BYTES) {
            throw line.error("The row goes on for over 4 MiB. A quote may not be closed.");
          }
        };
    return BoundedInputStream.builder().setPath(path).setAfterRead(counter::accept).get();
  }

  private BufferedReader decode(InputStream bytes) throws IOException {
    BOMInputStream withoutBom =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset =
        withoutBom.hasBOM() ? Charset.forName(withoutBom.getBOMCharsetName()) : encoding;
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

  private void parse(CSVParser parser, CsvHeader header, List<String> columns, Consumer<Row> rows) {
    List<Integer> indexes = List.of();
    for (CSVRecord record : parser) {
      if (record.getRecordNumber() == header.record()) {
        indexes = columns.stream().map(column -> header.indexOf(column, line)).toList();
      } else if (record.getRecordNumber() > header.record() && holdsData(record)) {
        rows.accept(row(record, header, indexes));
      }
      line = new SourceLine(path, parser.getCurrentLineNumber() + 1);
      rowBytes = 0;
    }
  }

  private static boolean holdsData(CSVRecord record) {
    return !isBlankFrom(record, 0)
        && !(record.size() == 1 && PSQL_FOOTER.matcher(record.get(0)).matches());
  }

  private static boolean isBlankFrom(CSVRecord record, int first) {
    for (int i = first; i < record.size(); i++) {
      if (!record.get(i).isBlank()) {
        return false;
      }
    }
    return true;
  }

  private Row row(CSVRecord record, CsvHeader header, List<Integer> indexes) {
    int width = header.names().size();
    if (!isBlankFrom(record, width)) {
      throw line.error(
          "The row has %d cells and the header %d. A cell that holds the separator needs quotes."
              .formatted(record.size(), width));
    }
    var cells = new ArrayList<String>(indexes.size());
    for (int index : indexes) {
      cells.add(index >= 0 && index < record.size() ? record.get(index) : "");
    }
    return new Row(line, cells, header.format().getDelimiterString());
  }
}
