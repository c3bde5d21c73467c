package io.tallygate.app.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The account that PostgreSQL runs as: the user's own, or {@code nobody} in place of root, which
 * PostgreSQL refuses.
 *
 * @param launcher the words that go before a command to run it in the account
 */
record PostgresAccount(List<String> launcher) {
  private static final String NOBODY = "nobody";

  /** Without the secure bit, {@code access(2)} would ignore the capability. */
  private static final List<String> PASS_CLOSED_FOLDERS =
      List.of(
          "--securebits=+no_setuid_fixup",
          "--inh-caps=+dac_override",
          "--ambient-caps=+dac_override");

  /** Returns the least privileged account that can enter both folders. */
  static PostgresAccount reaching(Path folder, Path programs) {
    if (!id("-u").equals("0")) {
      return new PostgresAccount(List.of());
    }
    return Stream.of(List.<String>of(), PASS_CLOSED_FOLDERS)
        .map(PostgresAccount::nobody)
        .filter(account -> account.canEnter(folder) && account.canEnter(programs))
        .findFirst()
        .orElseThrow(() -> unreachable(folder, programs));
  }

  List<String> command(List<String> words) {
    return Stream.concat(launcher.stream(), words.stream()).toList();
  }

  /** Makes the account the owner of a file or folder. */
  void own(Path path) throws IOException {
    if (!launcher.isEmpty()) {
      var users = path.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(path, users.lookupPrincipalByName(NOBODY));
    }
  }

  private boolean canEnter(Path folder) {
    return Processes.run(command(List.of("test", "-x", folder.toString()))).isPresent();
  }

  private static PostgresAccount nobody(List<String> privileges) {
    var setpriv = Programs.find("setpriv").orElseThrow(PostgresAccount::noSetpriv);
    var words = new ArrayList<>(List.of(setpriv.toString(), "--clear-groups"));
    words.addAll(List.of("--reuid=" + id("-u", NOBODY), "--regid=" + id("-g", NOBODY)));
    words.addAll(privileges);
    return new PostgresAccount(List.copyOf(words));
  }

  private static String id(String... arguments) {
    var command = Stream.concat(Stream.of("id"), Stream.of(arguments)).toList();
    return Processes.run(command)
        .orElseThrow(() -> new DevException("`" + String.join(" ", command) + "` failed"));
  }

  private static DevException noSetpriv() {
    return new DevException(
        "PostgreSQL refuses to run as root: install setpriv (util-linux), or use another account");
  }

  private static DevException unreachable(Path folder, Path programs) {
    return new DevException(
        "PostgreSQL runs as nobody in place of root, and nobody cannot enter %s or %s"
            .formatted(folder, programs));
  }
}
