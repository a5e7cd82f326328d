package dev.patchbay.hub.servers;

import dev.patchbay.persist.catalog.Traits;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.ClientCapabilities;
import dev.patchbay.protocol.mcp.ProtocolVersion;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the hub tells a server that its client can do. A process hears this once, so clients can
 * share it only as far as one offer suits them all. Two offers are equal if they declare the same.
 */
final class Offer {
  private static final Json STANDARD =
      Json.parse(
          """
 {"sampling":{"tools":{}},"elicitation":{"form":{},"url":{}},\
 "extensions":{"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}}}""");
  private static final Json ROOTS = Json.parse("{\"listChanged\":true}");

  private final ProtocolVersion version;
  private final ClientCapabilities capabilities;
  private final String key;

  private Offer(ProtocolVersion version, ClientCapabilities capabilities) {
    this.version = version;
    this.capabilities = capabilities;
    this.key = version.date() + capabilities.features();
  }

  /** Just what the client offers. */
  static Offer exact(ClientProfile client) {
    return new Offer(client.version(), client.capabilities());
  }

  /**
   * The same offer for every client, so that all share one process and one catalog. It is narrowed
   * for a client only where the server has shown that the difference matters.
   */
  static Offer standard(Seat seat, boolean hasProject, Traits traits) {
    Json capabilities = STANDARD;
    ClientCapabilities own = seat.profile().capabilities();
    for (String feature : traits.asksFor()) {
      String capability = feature.split("\\.", -1)[0];
      if (!own.has(feature) && STANDARD.has(capability)) {
        capabilities = capabilities.with(capability, own.json().get(capability));
      }
    }
    // Roots replace the folders that a file server was given, which only a client's own may do.
    if (hasProject && (seat.hasRoots() || !traits.readsRoots())) {
      capabilities = capabilities.with(ClientCapabilities.ROOTS, ROOTS);
    }
    return new Offer(ProtocolVersion.STATELESS, new ClientCapabilities(capabilities));
  }

  Offer withoutRoots() {
    return new Offer(
        version, new ClientCapabilities(capabilities.json().without(ClientCapabilities.ROOTS)));
  }

  boolean has(String feature) {
    return capabilities.has(feature);
  }

  /**
   * Whether a process given this offer can stand in, for {@code client}, for one given {@code own}.
   */
  boolean canReplace(Offer own, ClientCapabilities client, Traits traits) {
    Set<String> offered = capabilities.features();
    Set<String> needed = own.capabilities.features();
    needed.retainAll(client.features());
    needed.removeIf(feature -> feature.startsWith(ClientCapabilities.ROOTS));
    return offered.containsAll(needed)
        && traits.asksFor().stream()
            .allMatch(feature -> client.has(feature) || !offered.contains(feature))
        && (!traits.readsRoots()
            || has(ClientCapabilities.ROOTS) == own.has(ClientCapabilities.ROOTS));
  }

  ProtocolVersion version() {
    return version;
  }

  ClientCapabilities capabilities() {
    return capabilities;
  }

  String key() {
    return key;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Offer that && key.equals(that.key);
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }
}
