package io.tallygate.app.cli;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.OutputStreamAppender;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Switches the log that {@code logback.xml} sets up to one JSON object per line. */
final class JsonLogging {
  private JsonLogging() {}

  static void start() {
    var context = (LoggerContext) LoggerFactory.getILoggerFactory();
    var encoder = new JsonEncoder();
    encoder.setContext(context);
    encoder.setWithFormattedMessage(true);
    encoder.setWithMessage(false);
    encoder.setWithArguments(false);
    encoder.setWithContext(false);
    encoder.setWithMDC(false);
    encoder.setWithNanoseconds(false);
    encoder.setWithSequenceNumber(false);
    encoder.start();
    var console = context.getLogger(Logger.ROOT_LOGGER_NAME).getAppender("console");
    ((OutputStreamAppender<ILoggingEvent>) console).setEncoder(encoder);
  }
}
