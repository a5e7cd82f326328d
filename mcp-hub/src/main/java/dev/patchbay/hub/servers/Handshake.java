package dev.patchbay.hub.servers;

import dev.patchbay.hub.calls.Monitor;
import dev.patchbay.persist.registry.Scope;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.Methods;
import dev.patchbay.protocol.mcp.ProtocolVersion;
import dev.patchbay.protocol.rpc.Message;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Opens the conversation with a server of the {@code initialize} era. */
final class Handshake {

  private Handshake() {}

  /** The {@code initialize} parameters for a process. */
  static Json hello(Placement placement, ClientProfile starter, String hubVersion) {
    // A process that serves one client hears that client's own words.
    Json base =
        placement.scope() == Scope.CLIENT
            ? starter.hello()
            : Json.object()
                .with(
                    "clientInfo",
                    Json.object().with("name", "patchbay").with("version", hubVersion));
    return base.with("protocolVersion", placement.offer().version().date())
        .with("capabilities", placement.offer().capabilities().json());
  }

  /** Blocks for the server's answer, which may be an error. Not called under the monitor. */
  static Message perform(Link link, Monitor monitor, Json hello, Duration patience)
      throws InterruptedException, ExecutionException, TimeoutException {
    Message answer = initialize(link, monitor, hello, patience);
    // A server should answer with a version that it knows, but some refuse and list theirs.
    Optional<ProtocolVersion> common =
        answer.error().get("data").get("supported").elements().stream()
            .flatMap(name -> ProtocolVersion.of(name).stream())
            .max(Comparator.naturalOrder());
    return common.isEmpty()
        ? answer
        : initialize(link, monitor, hello.with("protocolVersion", common.get().date()), patience);
  }

  private static Message initialize(Link link, Monitor monitor, Json hello, Duration patience)
      throws InterruptedException, ExecutionException, TimeoutException {
    CompletableFuture<Message> answer;
    synchronized (monitor) {
      answer = link.request(Methods.INITIALIZE, hello);
    }
    return answer.get(patience.toMillis(), TimeUnit.MILLISECONDS);
  }
}
