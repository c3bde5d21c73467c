package io.tallygate.platform.async;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * Groups a list by key, so that work is done once for each group, and then hands the results back
 * in the order of the list.
 *
 * @param <K> the key
 * @param <T> an item of the list
 */
public final class Groups<K, T> {
  private final List<T> items;
  private final int[] groupOfItem;
  private final List<K> keys = new ArrayList<>();
  private final List<List<T>> members = new ArrayList<>();

  public Groups(List<T> items, Function<T, K> keyOf) {
    this.items = items;
    this.groupOfItem = new int[items.size()];
    Map<K, Integer> groupOfKey = Maps.newHashMapWithExpectedSize(items.size());
    for (int i = 0; i < items.size(); i++) {
      K key = keyOf.apply(items.get(i));
      Integer known = groupOfKey.putIfAbsent(key, keys.size());
      groupOfItem[i] = known == null ? keys.size() : known;
      if (known == null) {
        keys.add(key);
        members.add(new ArrayList<>(2));
      }
      members.get(groupOfItem[i]).add(items.get(i));
    }
  }

  /** Returns one value for each group, in the order in which the groups first appear. */
  public <V> List<V> map(BiFunction<K, List<T>, V> valueOf) {
    var values = new ArrayList<V>(keys.size());
    for (int i = 0; i < keys.size(); i++) {
      values.add(valueOf.apply(keys.get(i), members.get(i)));
    }
    return values;
  }

  /** Given one value for each group, returns one result for each item. It visits them in order. */
  public <V, R> List<R> distribute(List<V> values, BiFunction<T, V, R> resultOf) {
    var results = new ArrayList<R>(items.size());
    for (int i = 0; i < items.size(); i++) {
      results.add(resultOf.apply(items.get(i), values.get(groupOfItem[i])));
    }
    return results;
  }
}
