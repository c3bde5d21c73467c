package io.tallygate.app.cli;

import io.tallygate.app.dev.DevServerException;
import io.tallygate.config.SettingsException;
import io.tallygate.ops.transfer.TransferException;
import io.tallygate.platform.UnavailableException;
import io.tallygate.platform.Version;
import io.tallygate.platform.postgres.MisconfiguredException;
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
      ServeCommand.class,
      DevCommand.class,
      MigrateCommand.class,
      ReconcileCommand.class,
      ImportCommand.class,
      ExportCommand.class
    })
public final class Main implements CommandLine.IVersionProvider {
  /** Failures that an operator can fix, and that need no stack trace. */
  private static final List<Class<?>> EXPECTED =
      List.of(
          SettingsException.class,
          MisconfiguredException.class,
          UnavailableException.class,
          DevServerException.class,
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
