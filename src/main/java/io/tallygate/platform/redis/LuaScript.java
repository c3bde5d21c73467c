package io.tallygate.platform.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tallygate.platform.JarResource;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One Lua file, with the libraries that it includes. Its header states its contract. */
public record LuaScript(String source, String sha) {
  private static final String INCLUDE = "--#include ";

  @SuppressWarnings("deprecation") // Redis names scripts by SHA-1
  public static LuaScript load(String name) {
    Stream<String> lines = JarResource.text("lua/" + name + ".lua").lines();
    String source = lines.map(LuaScript::expand).collect(Collectors.joining("\n"));
    return new LuaScript(source, Hashing.sha1().hashString(source, UTF_8).toString());
  }

  /** Replaces the line {@code --#include NAME} with the text of that library. */
  private static String expand(String line) {
    return line.startsWith(INCLUDE)
        ? JarResource.text("lua/counters/cache/lib/" + line.substring(INCLUDE.length()) + ".lua")
        : line;
  }

  /** Prepares a call. Each argument is a string, a number or a byte array. */
  public Call with(List<String> keys, Object... arguments) {
    return new Call(this, keys, List.of(arguments));
  }

  /** A call is sent with the script's hash, and again with its source if Redis lacks it. */
  public record Call(LuaScript script, List<String> keys, List<Object> arguments) {}
}
