package io.tallygate.ops.transfer;

import com.google.common.base.CharMatcher;
import io.tallygate.model.ProblemException;
import java.nio.file.FileSystemException;

/** An import or export cannot go on, for a reason that an operator can fix. */
public final class TransferException extends RuntimeException {
  TransferException(String message) {
    super(message, null, false, false);
  }

  /** Wraps the failure of a file or of the database, in one line. */
  static TransferException of(String what, Exception cause) {
    String why =
        cause instanceof FileSystemException
            ? cause.toString().replaceFirst("^[a-z.]+", "")
            : cause.getMessage();
    return new TransferException(
        what + ": " + printable(String.valueOf(why).lines().findFirst().orElse("")));
  }

  /** Shortens a cell for a message, and removes control characters that a terminal would obey. */
  static String quote(String cell) {
    return printable(ProblemException.quote(cell));
  }

  private static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, '?');
  }
}
