package io.tallygate.config;

import com.google.common.base.CharMatcher;

/** A setting that cannot be used. The message is one line, names the setting and has no secret. */
public final class SettingsException extends RuntimeException {

  public SettingsException(String message) {
    super(CharMatcher.javaIsoControl().collapseFrom(message, ' '));
  }
}
