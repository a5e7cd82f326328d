package dev.patchbay.app.serve;

import dev.patchbay.hub.front.Switchboard;
import java.io.Closeable;
import java.io.IOException;

/** A way into the hub beside its socket. It is closed even if it was never opened. */
public interface Front extends Closeable {
  Front NONE = hub -> {};

  /** Starts to take clients. */
  void open(Switchboard hub) throws IOException;

  @Override
  default void close() throws IOException {}
}
