package dev.patchbay.api.ipc;

import java.io.Closeable;
import java.io.IOException;

/** Accepts connections. One thread may accept while others call the remaining methods. */
public interface IpcListener extends Closeable {

  /** Blocks until a process of this user connects, and fails once the listener is closed. */
  IpcConnection accept() throws IOException;

  /** False once the address no longer leads here, as when a socket file was deleted. */
  boolean reachable();

  /** Stops listening and frees the address, unless another listener has taken it since. */
  @Override
  void close() throws IOException;
}
