package io.tallygate.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.tallygate.support.Resource;
import java.util.List;
import java.util.stream.Collectors;

/** One Lua file, joined to the libraries that it names. Its header states its contract. */
public record Script(String source, String sha) {
  private static final String INCLUDE = "--#include ";

  /** Each line of the form {@code --#include name} is replaced by {@code lua/lib/name.lua}. */
  @SuppressWarnings("deprecation") // Redis names scripts by SHA-1
  public static Script load(String name) {
    String source =
        Resource.text("lua/" + name + ".lua")
            .lines()
            .map(
                line -> line.startsWith(INCLUDE) ? library(line.substring(INCLUDE.length())) : line)
            .collect(Collectors.joining("\n"));
    return new Script(source, Hashing.sha1().hashString(source, UTF_8).toString());
  }

  private static String library(String name) {
    return Resource.text("lua/lib/" + name + ".lua");
  }

  /** A call with its keys and its arguments, which are text, numbers or bytes. */
  public Call with(List<String> keys, Object... arguments) {
    return new Call(this, keys, List.of(arguments));
  }

  /** A call that can be sent by hash, and again by source. */
  public record Call(Script script, List<String> keys, List<Object> arguments) {}
}
