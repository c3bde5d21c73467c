package io.tallygate.config;

import java.util.List;
import java.util.stream.Stream;

/**
 * A claim that a token must have, with one of these values.
 *
 * @param path its name, after those of the objects that it lies in
 * @param values as the settings file spells them, so that {@code false} is text
 */
public record RequiredClaim(List<String> path, List<String> values) {

  /** Nested mappings name nested claims, because a claim's own name may have dots in it. */
  static List<RequiredClaim> from(Section claims) {
    return within(claims, List.of()).toList();
  }

  private static Stream<RequiredClaim> within(Section claims, List<String> outer) {
    return claims.keys().stream()
        .flatMap(
            name -> {
              List<String> path = Stream.concat(outer.stream(), Stream.of(name)).toList();
              return claims.holdsValue(name) || claims.section(name).keys().isEmpty()
                  ? Stream.of(new RequiredClaim(path, values(claims, name)))
                  : within(claims.section(name), path);
            });
  }

  private static List<String> values(Section claims, String name) {
    List<Value> values = claims.values(name);
    if (values.isEmpty()) {
      throw claims.list(name).invalid("expected the value that a token must have, or a list");
    }
    return values.stream().map(Value::text).toList();
  }
}
