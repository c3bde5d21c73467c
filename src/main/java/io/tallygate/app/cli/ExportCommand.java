package io.tallygate.app.cli;

import io.tallygate.config.Settings;
import io.tallygate.ops.transfer.Exporter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs an {@link Exporter}. Gateways may keep running meanwhile. */
@Command(name = "export", description = "Writes reactions, counts and comments as CSV, and exits.")
final class ExportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "Is created if it is absent.")
  private Path folder = Path.of("");

  @Option(
      names = "--raw",
      description = "Writes every id as it is, for a program. Not safe to open in a spreadsheet.")
  private boolean raw;

  @Override
  public Integer call() {
    System.out.println(
        new Exporter(Settings.load(System.getenv()).requirePostgres(), folder, raw).run());
    return 0;
  }
}
