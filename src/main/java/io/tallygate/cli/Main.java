package io.tallygate.cli;

import io.tallygate.dev.DevException;
import io.tallygate.postgres.Misconfigured;
import io.tallygate.settings.SettingsException;
import io.tallygate.support.Unavailable;
import io.tallygate.support.Version;
import io.tallygate.transfer.TransferException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The jar's entry point. */
@Command(
    name = "tallygate",
    description =
        "A gateway for likes and other counters. Settings come from TALLYGATE_* variables.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.class,
    subcommands = {
      Serve.class,
      Dev.class,
      Migrate.class,
      Reconcile.class,
      ImportFiles.class,
      ExportFiles.class
    })
public final class Main implements CommandLine.IVersionProvider {
  /** Failures that an operator can mend, and that need no stack trace. */
  private static final List<Class<?>> EXPECTED =
      List.of(
          SettingsException.class,
          Misconfigured.class,
          Unavailable.class,
          DevException.class,
          TransferException.class);

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setExecutionExceptionHandler(Main::explain).execute(args));
  }

  private static int explain(Exception failure, CommandLine command, CommandLine.ParseResult parsed)
      throws Exception {
    if (!EXPECTED.contains(failure.getClass())) {
      throw failure;
    }
    command.getErr().println(failure.getMessage());
    return 1;
  }

  @Override
  public String[] getVersion() {
    return new String[] {"Tallygate " + Version.NUMBER};
  }
}
