package io.tallygate.ops.transfer;

/** A row cannot be imported, although the rest of its file may be good. */
final class BadRowException extends RuntimeException {
  @SuppressWarnings("AnnotateFormatMethod")
  BadRowException(String format, Object... arguments) {
    super(String.format(format, arguments), null, false, false);
  }
}
