package dev.patchbay.ipc.socket;

import dev.patchbay.api.ipc.IpcConnection;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A connected socket of either implementation. */
record StreamConnection(InputStream input, OutputStream output, Closeable socket)
    implements IpcConnection {

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
