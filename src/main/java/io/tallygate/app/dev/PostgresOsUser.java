package io.tallygate.app.dev;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The account that PostgreSQL runs as. It is the user's own, except that PostgreSQL refuses to run
 * as root, so {@code nobody} is used instead.
 *
 * @param launcher the prefix that makes a command run in this account
 */
record PostgresOsUser(List<String> launcher) {
  private static final String NOBODY = "nobody";

  /** Lets the account enter private folders. The secure bit makes access(2) honour that. */
  private static final List<String> BYPASS_PERMISSIONS =
      List.of(
          "--securebits=+no_setuid_fixup",
          "--inh-caps=+dac_override",
          "--ambient-caps=+dac_override");

  /** Returns the least privileged account that can enter both folders. */
  static PostgresOsUser withAccessTo(Path folder, Path programs) {
    if (!id("-u").equals("0")) {
      return new PostgresOsUser(List.of());
    }
    return Stream.of(List.<String>of(), BYPASS_PERMISSIONS)
        .map(PostgresOsUser::nobody)
        .filter(account -> account.canEnter(folder) && account.canEnter(programs))
        .findFirst()
        .orElseThrow(() -> noAccess(folder, programs));
  }

  List<String> command(List<String> arguments) {
    return Stream.concat(launcher.stream(), arguments.stream()).toList();
  }

  /** Makes the account the owner of a file or folder. */
  void takeOwnership(Path path) throws IOException {
    if (!launcher.isEmpty()) {
      var users = path.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(path, users.lookupPrincipalByName(NOBODY));
    }
  }

  private boolean canEnter(Path folder) {
    return Processes.run(command(List.of("test", "-x", folder.toString()))).isPresent();
  }

  private static PostgresOsUser nobody(List<String> privileges) {
    var setpriv = Programs.find("setpriv").orElseThrow(PostgresOsUser::noSetpriv);
    var command = new ArrayList<>(List.of(setpriv.toString(), "--clear-groups"));
    command.addAll(List.of("--reuid=" + id("-u", NOBODY), "--regid=" + id("-g", NOBODY)));
    command.addAll(privileges);
    return new PostgresOsUser(List.copyOf(command));
  }

  private static String id(String... arguments) {
    var command = Stream.concat(Stream.of("id"), Stream.of(arguments)).toList();
    return Processes.run(command)
        .orElseThrow(() -> new DevServerException("`" + String.join(" ", command) + "` failed"));
  }

  private static DevServerException noSetpriv() {
    return new DevServerException(
        "PostgreSQL refuses to run as root: install setpriv (util-linux), or use another account");
  }

  private static DevServerException noAccess(Path folder, Path programs) {
    return new DevServerException(
        "PostgreSQL runs as nobody in place of root, and nobody cannot enter %s or %s"
            .formatted(folder, programs));
  }
}
