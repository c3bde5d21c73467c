package io.tallygate.settings;

/** How each line of the log is written. */
public enum LogFormat {
  TEXT,
  JSON
}
