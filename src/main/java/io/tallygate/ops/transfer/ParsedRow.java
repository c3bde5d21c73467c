package io.tallygate.ops.transfer;

import static java.util.Objects.requireNonNullElse;

import io.tallygate.model.Change.ReactionChange;
import io.tallygate.model.Counter;
import io.tallygate.model.Micros;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A row of a file as it will be stored. Its times are in microseconds since 1970. */
sealed interface ParsedRow {
  SourceLine line();

  /** The row as an export would write it. An absent field is empty. */
  Map<Field, String> cells();

  /** A row of a reactions file. */
  record ParsedReaction(SourceLine line, Counter counter, String id, String user, long at)
      implements ParsedRow {
    ReactionChange tap() {
      return new ReactionChange(
          counter.target(id), counter.id(), counter.groupId(), user, true, at);
    }

    @Override
    public Map<Field, String> cells() {
      return Map.ofEntries(
          Map.entry(Field.TYPE, counter.type()),
          Map.entry(Field.ID, id),
          Map.entry(Field.COUNTER, counter.name()),
          Map.entry(Field.USER_ID, user),
          Map.entry(Field.AT, Micros.toInstant(at).toString()));
    }
  }

  /** A row of a counts file. */
  record ParsedCount(SourceLine line, Counter counter, String id, long value) implements ParsedRow {
    @Override
    public Map<Field, String> cells() {
      return Map.ofEntries(
          Map.entry(Field.TYPE, counter.type()),
          Map.entry(Field.ID, id),
          Map.entry(Field.COUNTER, counter.name()),
          Map.entry(Field.VALUE, Long.toString(value)));
    }
  }

  /** A row of a comments file. A deleted comment has neither a user nor a text. */
  record ParsedComment(
      SourceLine line,
      Counter counter,
      String id,
      String commentId,
      @Nullable String parentId,
      @Nullable String user,
      long at,
      @Nullable String text)
      implements ParsedRow {
    @Override
    public Map<Field, String> cells() {
      return Map.ofEntries(
          Map.entry(Field.TYPE, counter.type()),
          Map.entry(Field.ID, id),
          Map.entry(Field.COMMENT_ID, commentId),
          Map.entry(Field.PARENT_ID, requireNonNullElse(parentId, "")),
          Map.entry(Field.USER_ID, requireNonNullElse(user, "")),
          Map.entry(Field.AT, Micros.toInstant(at).toString()),
          Map.entry(Field.TEXT, requireNonNullElse(text, "")));
    }
  }
}
