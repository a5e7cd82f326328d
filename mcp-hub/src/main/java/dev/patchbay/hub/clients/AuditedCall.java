package dev.patchbay.hub.clients;

import dev.patchbay.hub.audit.AuditLog;
import dev.patchbay.hub.calls.Call;
import dev.patchbay.hub.control.Control;
import dev.patchbay.hub.sessions.LiveSession;
import dev.patchbay.persist.masking.Secrets;
import dev.patchbay.protocol.rpc.Message;
import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes one tool call into the audit log when it ends. Guarded by the monitor. */
final class AuditedCall {

  private AuditedCall() {}

  /** For a tool of the hub's own. {@code mask} hides secrets in recorded arguments. */
  static void watch(
      Call call,
      String server,
      String tool,
      UnaryOperator<String> mask,
      Session session,
      Surroundings hub) {
    watch(call, server, null, tool, mask, session, hub);
  }

  static void watch(Call call, Binding binding, String tool, Session session, Surroundings hub) {
    watch(call, binding.name(), binding.live(), tool, binding::masked, session, hub);
  }

  private static void watch(
      Call call,
      String server,
      @Nullable LiveSession live,
      String tool,
      UnaryOperator<String> mask,
      Session session,
      Surroundings hub) {
    Instant began = Instant.now();
    long start = System.nanoTime();
    String arguments =
        hub.directory().registry().auditArguments()
            ? AuditLog.cutArguments(call.params().get("arguments").toString(), mask)
            : null;
    call.onOutcome(
        response -> {
          String outcome = wasDenied(response) ? "denied" : AuditLog.outcomeOf(response);
          long nanos = System.nanoTime() - start;
          hub.audit()
              .add(
                  new AuditLog.Entry(
                      began,
                      nanos,
                      session.id(),
                      session.clientName(),
                      server,
                      live,
                      tool,
                      call.carrier(),
                      outcome,
                      arguments));
        });
  }

  /** Masks what looks like a credential. */
  static String maskSeeming(String text) {
    return Secrets.of(List.of(text), List.of()).hide(text);
  }

  private static boolean wasDenied(@Nullable Message response) {
    return ToolGate.refused(response)
        || (response != null && response.result().get("_meta").has(Control.DENIED));
  }
}
