package io.tallygate.ops.transfer;

import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** Shows a progress bar if the output is a terminal, and otherwise does nothing. */
final class ProgressBarPrinter implements AutoCloseable {
  private final @Nullable ProgressBar bar;

  /** The total may be an estimate. If it is 0, the bar shows only that work is going on. */
  @SuppressWarnings("SystemConsoleNull")
  ProgressBarPrinter(String task, long total) {
    this.bar =
        System.console() == null
            ? null
            : new ProgressBarBuilder()
                .setTaskName(task)
                .setInitialMax(total > 0 ? total : -1)
                .setStyle(ProgressBarStyle.ASCII)
                .clearDisplayOnFinish()
                .build();
  }

  void advance(long by) {
    if (bar != null) {
      bar.stepBy(by);
    }
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
