package dev.patchbay.hub.remote;

import dev.patchbay.hub.launch.Endpoint;
import dev.patchbay.hub.transport.ServerTransport;
import dev.patchbay.hub.web.Credentials;
import dev.patchbay.persist.files.RotatingLog;
import dev.patchbay.persist.registry.ServerName;
import dev.patchbay.protocol.stream.Budget;
import java.io.IOException;

/** A server on the network. */
public final class RemoteServer {

  private RemoteServer() {}

  public static ServerTransport connect(
      ServerName name, Endpoint endpoint, Credentials credentials, RotatingLog log, Budget budget)
      throws IOException {
    throw new IOException("no transport");
  }
}
