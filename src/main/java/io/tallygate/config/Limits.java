package io.tallygate.config;

/** How many writes users' tokens may make. Zero turns a limit off. */
public record Limits(int userWritesPerHour, int addressWritesPerMinute) {

  static Limits from(Section limits) {
    limits.allowOnly("userWritesPerHour", "addressWritesPerMinute");
    return new Limits(
        limits.value("userWritesPerHour").orElse("3600").number(0, Integer.MAX_VALUE),
        limits.value("addressWritesPerMinute").orElse("0").number(0, Integer.MAX_VALUE));
  }
}
