package io.tallygate.platform.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tallygate.platform.JarResource;
import java.util.List;
import java.util.stream.Collectors;

/** One Lua file, joined to the libraries that it names. Its header states its contract. */
public record LuaScript(String source, String sha) {
  private static final String INCLUDE = "--#include ";

  /**
   * Each line of the form {@code --#include name} is replaced by {@code
   * lua/counters/cache/lib/name.lua}.
   */
  @SuppressWarnings("deprecation") // Redis names scripts by SHA-1
  public static LuaScript load(String name) {
    String source =
        JarResource.text("lua/" + name + ".lua")
            .lines()
            .map(
                line -> line.startsWith(INCLUDE) ? library(line.substring(INCLUDE.length())) : line)
            .collect(Collectors.joining("\n"));
    return new LuaScript(source, Hashing.sha1().hashString(source, UTF_8).toString());
  }

  private static String library(String name) {
    return JarResource.text("lua/counters/cache/lib/" + name + ".lua");
  }

  /** A call with its keys and its arguments, which are text, numbers or bytes. */
  public Call with(List<String> keys, Object... arguments) {
    return new Call(this, keys, List.of(arguments));
  }

  /** A call that can be sent by hash, and again by source. */
  public record Call(LuaScript script, List<String> keys, List<Object> arguments) {}
}
