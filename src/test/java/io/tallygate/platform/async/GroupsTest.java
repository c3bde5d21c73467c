package io.tallygate.platform.async;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class GroupsTest {
  private final Groups<Character, String> byInitial =
      new Groups<>(List.of("b1", "a1", "b2", "c1", "a2"), item -> item.charAt(0));

  @Test
  void groupsComeInTheOrderOfTheirFirstItems() {
    List<String> groups = byInitial.map((key, items) -> key + "=" + items);

    assertThat(groups).containsExactly("b=[b1, b2]", "a=[a1, a2]", "c=[c1]");
  }

  @Test
  void eachItemGetsItsGroupsValueInTheOriginalOrder() {
    List<String> results =
        byInitial.distribute(List.of("B", "A", "C"), (item, value) -> item + value);

    assertThat(results).containsExactly("b1B", "a1A", "b2B", "c1C", "a2A");
  }

  @Test
  void anEmptyListHasNoGroups() {
    List<String> keys =
        new Groups<String, String>(List.of(), item -> item).map((key, items) -> key);

    assertThat(keys).isEmpty();
  }
}
