package io.tallygate.config;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.Collections;
import java.util.List;

/** The keys of services and of admins. They are read together, because they must differ. */
record BearerKeys(List<Secret> service, List<Secret> admin) {

  static BearerKeys read(Section file, Environment env) {
    Value service = env.secret("SERVICE_KEYS", file, "serviceKeys");
    Value admin = env.secret("ADMIN_KEYS", file, "adminKeys");
    var keys = new BearerKeys(keys(service), keys(admin));
    if (!Collections.disjoint(keys.service(), keys.admin())) {
      throw admin.invalid("one of the keys is a service key too; give each its own");
    }
    return keys;
  }

  private static List<Secret> keys(Value list) {
    var splitter = Splitter.on(CharMatcher.anyOf(",\r\n")).trimResults().omitEmptyStrings();
    List<String> keys = splitter.splitToList(list.text());
    if (!keys.stream().allMatch(CharMatcher.inRange('!', '~')::matchesAllOf)) {
      throw list.invalid("expected keys of printable ASCII with no spaces, separated by commas");
    }
    return keys.stream().map(Secret::new).toList();
  }
}
