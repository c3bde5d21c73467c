package io.tallygate.config;

import com.google.common.collect.Iterables;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * Every bearer key that a gateway accepts at one moment.
 *
 * @param services the named keys, and those of {@code serviceKeys}
 * @param admins the named keys, and those of {@code adminKeys}
 */
public record KeyRing(List<NamedKey> services, List<NamedKey> admins) {
  /** Each listener knows every named key, so that it can say which right is missing. */
  static KeyRing of(List<NamedKey> named, NamedKey serviceKeys, NamedKey adminKeys) {
    return new KeyRing(
        Stream.concat(named.stream(), Stream.of(serviceKeys)).toList(),
        Stream.concat(named.stream(), Stream.of(adminKeys)).toList());
  }

  List<Secret> serviceKeys() {
    return services.get(services.size() - 1).secrets();
  }

  List<Secret> adminKeys() {
    return admins.get(admins.size() - 1).secrets();
  }

  /** A secret that two keys share would have the rights of either, by chance. */
  void checkDistinct() {
    var holders = new HashMap<Secret, NamedKey>();
    for (NamedKey key : Iterables.concat(services, admins)) {
      for (Secret secret : key.secrets()) {
        NamedKey other = holders.putIfAbsent(secret, key);
        if (other != null && !other.equals(key)) {
          throw new SettingsException(
              key.setting(),
              ": one of the keys is in " + other.setting() + " too; give each its own");
        }
      }
    }
  }
}
