package dev.patchbay.protocol.mcp;

import dev.patchbay.protocol.rpc.Message;
import org.jspecify.annotations.Nullable;

/** The {@code _meta} keys of the stateless era, which begins with version 2026-07-28. */
public final class Meta {
  public static final String VERSION = "io.modelcontextprotocol/protocolVersion";
  public static final String CLIENT_INFO = "io.modelcontextprotocol/clientInfo";
  public static final String CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
  public static final String LOG_LEVEL = "io.modelcontextprotocol/logLevel";
  public static final String SERVER_INFO = "io.modelcontextprotocol/serverInfo";
  public static final String SUBSCRIPTION = "io.modelcontextprotocol/subscriptionId";

  private Meta() {}

  /** The protocol version that a request carries; null in the handshake era, where none does. */
  public static @Nullable String versionOf(Message request) {
    return request.params().get("_meta").get(VERSION).text();
  }
}
