package dev.patchbay.hub.remote;

import dev.patchbay.hub.web.Origin;
import dev.patchbay.protocol.http.McpHeaders;
import dev.patchbay.protocol.rpc.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one {@code initialize} has settled. The handshake's thread writes it; any may read it. */
final class Session {
  private static final Pattern VISIBLE = Pattern.compile("[!-~]+");

  private record Id(String value, Origin issuer) {}

  private final long began = System.nanoTime();
  private volatile @Nullable Id id;
  private volatile String version = "";

  void identify(Reply reply) {
    id =
        reply
            .headers()
            .firstValue(McpHeaders.SESSION_ID)
            .filter(VISIBLE.asMatchPredicate())
            .map(value -> new Id(value, Origin.of(reply.uri())))
            .orElse(null);
  }

  void negotiated(Message response) {
    String named = response.result().get("protocolVersion").text("");
    version = VISIBLE.matcher(named).matches() ? named : "";
  }

  /** False for a server that keeps no sessions. */
  boolean hasId() {
    return id != null;
  }

  Duration age() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  /** The id goes only to the origin that issued it. */
  Map<String, String> headersFor(Origin target) {
    Map<String, String> headers = new HashMap<>();
    Id known = id;
    if (known != null && known.issuer().equals(target)) {
      headers.put(McpHeaders.SESSION_ID, known.value());
    }
    if (!version.isEmpty()) {
      headers.put(McpHeaders.PROTOCOL_VERSION, version);
    }
    return headers;
  }
}
