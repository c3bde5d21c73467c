package io.tallygate.ops.transfer;

/** Where a row starts in its file, counted from 1 as an editor does. */
record SourceLine(InputFile file, long number) {
  TransferException error(String fault) {
    return new TransferException(this + ": " + fault);
  }

  @Override
  public String toString() {
    return file + ", line " + number;
  }
}
