package dev.patchbay.hub.oauth;

import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A server's own account of how to log in to it (RFC 9728).
 *
 * @param resource the name under which tokens for it are asked for
 * @param issuers empty if it gives no account, as a server of 2025-03-26 does
 */
record ProtectedResource(String resource, List<String> issuers, Scopes scopes) {
  private static final String WELL_KNOWN = "/.well-known/oauth-protected-resource";
  private static final String VERSION = "2026-07-28";

  /** Not a handshake, because some servers let anyone shake hands, and it would open a session. */
  private static final String QUESTION =
      """
      {"jsonrpc":"2.0","id":0,"method":"tools/list","params":{"_meta":{\
      "io.modelcontextprotocol/protocolVersion":"%s",\
      "io.modelcontextprotocol/clientCapabilities":{}}}}"""
          .formatted(VERSION);

  /** How the server turns away a caller who has no login; null if it does not. */
  static @Nullable Challenge challenge(Exchange exchange) throws IOException {
    Exchange.Reply reply =
        exchange.knock(
            Map.of(
                "Content-Type", "application/json",
                "Accept", "application/json, text/event-stream",
                "MCP-Protocol-Version", VERSION,
                "Mcp-Method", "tools/list"),
            QUESTION);
    if (reply.status() == 404 || reply.status() == 405) {
      // The address of an HTTP+SSE server takes only GET.
      reply = exchange.knock(Map.of("Accept", "text/event-stream"), null);
    }
    return reply.status() == 401 || (reply.status() == 403 && !reply.challenges().isEmpty())
        ? Challenge.parse(reply.challenges())
        : null;
  }

  static ProtectedResource discover(Exchange exchange, Challenge challenge) throws IOException {
    URI server = exchange.serverUrl();
    Set<String> places = new LinkedHashSet<>();
    if (!challenge.metadata().isEmpty()) {
      places.add(challenge.metadata());
    }
    places.add(Addresses.origin(server) + WELL_KNOWN + Addresses.path(server));
    places.add(Addresses.origin(server) + WELL_KNOWN);
    for (String place : places) {
      Json document = exchange.document(exchange.checked("its resource metadata's address", place));
      if (document.has("resource") || document.has("authorization_servers")) {
        return read(exchange, document);
      }
    }
    return new ProtectedResource(Addresses.canonical(server), List.of(), Scopes.NONE);
  }

  private static ProtectedResource read(Exchange exchange, Json document) throws IOException {
    String resource = document.get("resource").text("");
    URI address = Addresses.parse(resource);
    // Otherwise one server could have the user fetch it a token for another.
    if (address == null || !Addresses.covers(address, exchange.serverUrl())) {
      throw exchange.failure(
          "resource_mismatch",
          "its metadata describes "
              + Exchange.quote(resource)
              + ", and not "
              + Addresses.canonical(exchange.serverUrl()),
          "check the entry's \"url\"; if it is right, tell the server's operator");
    }
    List<String> issuers =
        document.get("authorization_servers").elements().stream().map(e -> e.text("")).toList();
    if (issuers.isEmpty()) {
      throw exchange.misbehaved("its metadata names no authorization server");
    }
    return new ProtectedResource(resource, issuers, Scopes.of(document.get("scopes_supported")));
  }
}
