package dev.patchbay.hub.servers;

import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.ClientCapabilities;
import dev.patchbay.protocol.mcp.ProtocolVersion;

/**
 * What a client has said about itself.
 *
 * @param hello its {@code initialize} parameters, as it sent them
 */
public record ClientProfile(ProtocolVersion version, ClientCapabilities capabilities, Json hello) {

  public static ClientProfile of(Json hello) {
    Json kept = hello.copy();
    return new ClientProfile(
        ProtocolVersion.negotiate(kept.get("protocolVersion")),
        new ClientCapabilities(kept.get("capabilities")),
        kept);
  }

  public boolean offersRoots() {
    return capabilities.json().get(ClientCapabilities.ROOTS).isObject();
  }
}
