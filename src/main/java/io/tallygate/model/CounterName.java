package io.tallygate.model;

/** A counter as the settings name it, such as {@code comment.like}. */
public record CounterName(String type, String counter) {
  public int id() {
    return Counter.idOf(type, counter);
  }

  public int typeId() {
    return NameHash.of("type", type);
  }
}
