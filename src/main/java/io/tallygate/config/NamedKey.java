package io.tallygate.config;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;

/**
 * A bearer key, and what it allows.
 *
 * @param secrets any of them is accepted, so that callers can move from one to the next
 * @param types the types that its service's rights cover, or none for all
 * @param file where the secrets come from. It is a secret too, in case a key was put in its place.
 */
public record NamedKey(
    String name, List<Secret> secrets, Set<String> types, Set<Right> rights, Secret file) {

  /** A key with no limit on its types, and no file of its own. */
  public static NamedKey of(String name, List<Secret> secrets, Set<Right> rights) {
    return new NamedKey(name, secrets, Set.of(), rights, Secret.NONE);
  }

  public boolean may(Right right) {
    return rights.contains(right);
  }

  public boolean covers(String type) {
    return types.isEmpty() || types.contains(type);
  }

  /** Reads the file. An empty one holds no secret, which revokes the key. Blocks. */
  NamedKey withSecretsFromFile() {
    String content =
        SettingsException.parsing(setting(), file, path -> ValueParsers.fileContent(path.reveal()));
    List<Secret> found =
        Splitter.on(CharMatcher.anyOf(",\r\n"))
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(content)
            .map(Secret::new)
            .toList();
    found.forEach(secret -> Settings.checkBearerKey(setting(), secret));
    return new NamedKey(name, found, types, rights, file);
  }

  /** What an error about its secrets calls it. */
  String setting() {
    return file.isEmpty() ? name : "keys." + name + ".keyFile";
  }
}
