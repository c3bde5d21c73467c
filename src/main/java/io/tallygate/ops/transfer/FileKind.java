package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.Field.AT;
import static io.tallygate.ops.transfer.Field.COMMENT_ID;
import static io.tallygate.ops.transfer.Field.COUNTER;
import static io.tallygate.ops.transfer.Field.ID;
import static io.tallygate.ops.transfer.Field.PARENT_ID;
import static io.tallygate.ops.transfer.Field.TEXT;
import static io.tallygate.ops.transfer.Field.TYPE;
import static io.tallygate.ops.transfer.Field.USER_ID;
import static io.tallygate.ops.transfer.Field.VALUE;

import com.google.common.base.Ascii;
import java.util.List;

/** The kinds of file that are imported and exported. */
enum FileKind {
  REACTIONS,
  COUNTS,
  COMMENTS;

  /** In the order of an export's columns. */
  List<Field> fields() {
    return switch (this) {
      case REACTIONS -> List.of(TYPE, ID, COUNTER, USER_ID, AT);
      case COUNTS -> List.of(TYPE, ID, COUNTER, VALUE);
      case COMMENTS -> List.of(TYPE, ID, COMMENT_ID, PARENT_ID, USER_ID, AT, TEXT);
    };
  }

  boolean requires(Field field) {
    return field != (this == REACTIONS ? AT : PARENT_ID);
  }

  /** How many rows are held in memory, or stored in one transaction. A comment can take 40 kB. */
  int batchSize() {
    return switch (this) {
      case REACTIONS -> 4000;
      case COUNTS -> 1000;
      case COMMENTS -> 250;
    };
  }

  /** The name of this file in an export. */
  String fileName() {
    return this + ".csv";
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
