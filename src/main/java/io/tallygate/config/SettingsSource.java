package io.tallygate.config;

import static io.tallygate.config.SettingsException.parsing;
import static io.tallygate.config.SettingsException.require;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.event.Level;

/** The settings file, with the environment and the files of secrets laid over it. */
final class SettingsSource {
  /** The variables that override a setting, by the setting's path. */
  private static final Map<String, String> VARIABLES =
      Map.of(
          "listen", "TALLYGATE_LISTEN",
          "adminListen", "TALLYGATE_ADMIN_LISTEN",
          "logFormat", "TALLYGATE_LOG_FORMAT");

  /** The same for secrets. The suffix File on the key, or _FILE on the variable, names a file. */
  private static final ImmutableMap<String, String> SECRETS =
      ImmutableMap.of(
          "serviceKeys", "TALLYGATE_SERVICE_KEYS",
          "adminKeys", "TALLYGATE_ADMIN_KEYS",
          "postgres.url", "TALLYGATE_POSTGRES_URL",
          "postgres.replicaUrl", "TALLYGATE_POSTGRES_REPLICA_URL",
          "redis.url", "TALLYGATE_REDIS_URL",
          "redis.sentinelPassword", "TALLYGATE_REDIS_SENTINEL_PASSWORD",
          "jwt.secret", "TALLYGATE_JWT_SECRET",
          "jwt.secrets", "TALLYGATE_JWT_SECRETS",
          "summary.webhookUrl", "TALLYGATE_SUMMARY_WEBHOOK_URL");

  private final Map<String, String> environment;
  private final ObjectNode settings;

  /** The variable that supplied a setting, by the setting's path. Errors use this name. */
  private final Map<String, String> origins = new HashMap<>();

  SettingsSource(Map<String, String> environment) {
    this.environment = environment;
    String file = variable("TALLYGATE_CONFIG");
    settings =
        file.isEmpty()
            ? JsonNodeFactory.instance.objectNode()
            : parsing("TALLYGATE_CONFIG", file, SettingsFile::read);
    VARIABLES.forEach(this::override);
    SECRETS.forEach(this::override);
    // Logback reads this variable itself, and would take an unknown word for DEBUG.
    String level = variable("TALLYGATE_LOG_LEVEL");
    if (!level.isEmpty()) {
      parsing("TALLYGATE_LOG_LEVEL", level, word -> ValueParsers.enumConstant(Level.class, word));
    }
  }

  static boolean isSecret(String path) {
    return SECRETS.containsKey(path);
  }

  /** What to call a top-level secret in an error: its variable, if one supplied it. */
  String nameOf(String key) {
    String form = settings.path(key + "File").asText("").isEmpty() ? key : key + "File";
    return origins.getOrDefault(form, form);
  }

  /** Adds to the types that the file declares, or else to the built-in ones. */
  void addTypes(Map<String, ?> added) {
    var json = new ObjectMapper();
    ObjectNode types =
        settings.get("types") instanceof ObjectNode declared && !declared.isEmpty()
            ? declared
            : json.valueToTree(TypesSection.BUILT_IN);
    added.forEach((name, counters) -> types.putIfAbsent(name, json.valueToTree(counters)));
    settings.set("types", types);
  }

  /** Forgets the replica's URL, wherever it was given. */
  void removeReplica() {
    section(settings, "postgres.replicaUrl").remove(List.of("replicaUrl", "replicaUrlFile"));
  }

  /** Binds one of PostgreSQL's two URLs, without reading the file of the other. */
  Optional<PostgresSettings> readPostgres(String path) {
    ObjectNode section = section(settings.deepCopy(), path);
    String name = readSecretFile(section, path);
    JsonNode url = section.get(key(path));
    section.retain("connections").set("url", url);
    Settings bound =
        SettingsBinder.bind(
            Map.of("postgres", section), Settings.class, Map.of("postgres.url", name));
    return Optional.ofNullable(bound.postgres());
  }

  /** Binds the chosen top-level keys, and their File keys. All the others get their defaults. */
  Settings read(Predicate<String> chosen) {
    ObjectNode tree = settings.deepCopy();
    tree.properties().removeIf(entry -> !chosen.test(entry.getKey().replaceFirst("File$", "")));
    var names = new HashMap<>(origins);
    SECRETS.keySet().forEach(path -> names.put(path, readSecretFile(section(tree, path), path)));
    return SettingsBinder.bind(tree, Settings.class, names);
  }

  /** Either variable of a secret overrides both of its keys in the file. */
  private void override(String path, String variable) {
    Map<String, String> forms =
        isSecret(path)
            ? Map.of(path, variable, path + "File", variable + "_FILE")
            : Map.of(path, variable);
    if (forms.values().stream().anyMatch(name -> !variable(name).isEmpty())) {
      forms.forEach((form, name) -> section(settings, form).put(key(form), variable(name)));
      origins.putAll(forms);
    }
  }

  /** Replaces a secret's File key by the file's content. Returns the name that gave the secret. */
  private String readSecretFile(ObjectNode section, String path) {
    String key = key(path);
    String name = origins.getOrDefault(path, path);
    String fileName = origins.getOrDefault(path + "File", path + "File");
    // The location is hidden too, because a common mistake is to put the secret itself there.
    var location = new Secret(SettingDeserializer.text(fileName, section.path(key + "File")));
    section.remove(key + "File");
    // A command that runs without Redis may not have the sentinels' password mounted.
    if (location.isEmpty() || (key.equals("sentinelPassword") && !section.hasNonNull("url"))) {
      return name;
    }
    long inline = SettingDeserializer.items(name, section.path(key), "").count();
    require(inline == 0, name + " and " + fileName + " are both set: choose one");
    String content = parsing(fileName, location, file -> ValueParsers.fileContent(file.reveal()));
    require(!content.isBlank(), fileName, location, "the file is empty");
    section.put(key, content.strip());
    return fileName;
  }

  /** Returns the mapping that holds the path. A malformed one is left for the binder to report. */
  private static ObjectNode section(ObjectNode tree, String path) {
    if (!path.contains(".")) {
      return tree;
    }
    String name = path.substring(0, path.indexOf('.'));
    boolean malformed = tree.path(name).isTextual() || tree.path(name).isArray();
    return malformed ? tree.objectNode() : tree.withObjectProperty(name);
  }

  private static String key(String path) {
    return path.substring(path.indexOf('.') + 1);
  }

  /** An empty variable counts as unset. */
  private String variable(String name) {
    return environment.getOrDefault(name, "").strip();
  }
}
