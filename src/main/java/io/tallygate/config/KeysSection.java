package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;

import com.fasterxml.jackson.annotation.JsonValue;
import io.tallygate.model.TypeRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The {@code keys} section of the file. Only a gateway reads the keys' files, so the commands run
 * without them.
 */
record KeysSection(@JsonValue Map<String, KeySection> keys) implements Setting.Builder {

  record KeySection(
      @Setting Secret keyFile, @Setting List<String> types, @Setting List<Right> may) {
    KeySection {
      require(!keyFile.isEmpty(), "keyFile", keyFile, "name the file that holds the key");
      require(!may.isEmpty(), "may", "", ValueParsers.expected(Right.class));
    }
  }

  @Override
  public List<NamedKey> build() {
    return keys.keySet().stream().map(this::key).toList();
  }

  private NamedKey key(String name) {
    if (!TypesSection.isName(name)) {
      throw new SettingsException("", " has a name that is not valid: " + TypesSection.NAME_RULE);
    }
    KeySection key = keys.get(name);
    if (key == null) {
      throw new SettingsException(name, " needs a keyFile, and its rights in may");
    }
    return new NamedKey(
        name, List.of(), Set.copyOf(key.types()), Set.copyOf(key.may()), key.keyFile());
  }

  static void checkTypes(NamedKey key, TypeRegistry declared) {
    for (String type : key.types()) {
      String setting = "keys." + key.name() + ".types";
      require(declared.type(type) != null, setting, type, "no such type is declared");
    }
  }
}
