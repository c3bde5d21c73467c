package io.tallygate.config;

/** How each line of the log is written. */
public enum LogFormat {
  TEXT,
  JSON
}
