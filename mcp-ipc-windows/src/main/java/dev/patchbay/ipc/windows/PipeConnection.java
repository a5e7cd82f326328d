package dev.patchbay.ipc.windows;

import java.io.IOException;
import java.io.InputStream;
import java.util.OptionalLong;
import java.io.OutputStream;
import dev.patchbay.api.ipc.IpcConnection;
/** A connected pipe. */
record PipeConnection(InputStream input, OutputStream output, OptionalLong peerPid)
    implements IpcConnection {

  PipeConnection(Pipe pipe, OptionalLong peerPid) {
    this(pipe.input(), pipe.output(), peerPid);
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
