package io.tallygate.ops.transfer;

import com.google.common.base.CharMatcher;
import io.tallygate.model.ProblemException;
import java.nio.file.FileSystemException;

/** An import or export cannot go on, for a cause that an operator can mend. */
public final class TransferException extends RuntimeException {
  TransferException(String message) {
    super(message, null, false, false);
  }

  /** For a file or a database that has failed. */
  static TransferException of(String what, Exception cause) {
    String why =
        cause instanceof FileSystemException
            ? cause.toString().replaceFirst("^[a-z.]+", "")
            : cause.getMessage();
    return new TransferException(
        what + ": " + printable(String.valueOf(why).lines().findFirst().orElse("")));
  }

  /** Shows a cell briefly, and keeps its control characters from the terminal. */
  static String quote(String cell) {
    return printable(ProblemException.quote(cell));
  }

  private static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, '?');
  }
}
