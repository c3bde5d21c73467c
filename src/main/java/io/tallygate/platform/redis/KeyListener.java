package io.tallygate.platform.redis;

/** Hears when a key that was read over a {@link TrackingConnection} may have changed. */
public interface KeyListener {
  /** Redis reports this once, and not again until the key has been read again. */
  void keyChanged(String key);

  /** Redis was flushed, or a connection was lost together with what it would have reported. */
  void anyKeyChanged();
}
