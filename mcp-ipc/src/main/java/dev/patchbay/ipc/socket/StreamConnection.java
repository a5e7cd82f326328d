package dev.patchbay.ipc.socket;

import dev.patchbay.api.ipc.IpcConnection;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The accepting end of a Unix socket. */
record StreamConnection(InputStream input, OutputStream output, Closeable socket)
    implements IpcConnection {

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
