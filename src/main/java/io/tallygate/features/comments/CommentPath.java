package io.tallygate.features.comments;

import static io.tallygate.model.ProblemException.notFound;

import com.google.common.net.UrlEscapers;
import com.google.common.primitives.Longs;
import io.tallygate.model.Counter;
import io.tallygate.model.Ids;
import io.tallygate.model.TargetType;

/** Reads what the path of a route for comments names. */
final class CommentPath {
  static final String ALL = "/v1/targets/{type}/{id}/comments";
  static final String ONE = ALL + "/{comment}";

  private CommentPath() {}

  static Counter counterOf(TargetType type) {
    Counter counter = type.comments();
    if (counter == null) {
      throw notFound("unknown_counter", "The type " + type.name() + " has no comments.");
    }
    return counter;
  }

  /** Ids are opaque to callers, so 07 is not the comment 7. */
  static long parseId(String text) {
    Long id = Longs.tryParse(Ids.check("comment", text));
    if (id == null || id < 1 || !id.toString().equals(text)) {
      throw Comment.unknown();
    }
    return id;
  }

  static String of(Counter counter, String target, Comment comment) {
    String id = UrlEscapers.urlPathSegmentEscaper().escape(target);
    return "/v1/targets/" + counter.type() + "/" + id + "/comments/" + comment.id();
  }
}
