package dev.patchbay.hub.servers;

import static java.util.Objects.requireNonNullElse;

import dev.patchbay.hub.calls.Call;
import dev.patchbay.hub.calls.Monitor;
import dev.patchbay.hub.front.Responder;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.ClientCapabilities;
import dev.patchbay.protocol.mcp.LogLevel;
import dev.patchbay.protocol.mcp.Meta;
import dev.patchbay.protocol.mcp.Methods;
import dev.patchbay.protocol.rpc.ErrorCodes;
import dev.patchbay.protocol.rpc.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A handshake-era client's call to a stateless server. Each {@code input_required} becomes requests
 * to the client, and their answers the next round. Guarded by the monitor.
 */
final class Rounds implements Responder {
  private static final int LIMIT = 100;

  /** A server that asks for nothing is only buying time, and is not asked again at once. */
  private static final Duration POLL = Duration.ofMillis(250);

  private final Call call;
  private final Tenant tenant;
  private final Monitor monitor;
  private final ClientCapabilities capabilities;
  private final boolean ownsRoots;
  private final Json params;
  private final List<Call> open = new ArrayList<>();
  private Json answers = Json.object();
  private int rounds;

  Rounds(Call call, Tenant tenant, Placement placement, Monitor monitor) {
    this.call = call;
    this.tenant = tenant;
    this.monitor = monitor;
    this.ownsRoots = placement.project() != null;
    ClientProfile profile = tenant.seat().profile();
    Json declared = profile.capabilities().json();
    this.capabilities = profile.capabilities();
    // With no level the server would log nothing, where an older one logs as it sees fit.
    String level = requireNonNullElse(tenant.logLevel(), LogLevel.INFO).wireName();
    Json stamped =
        StatelessServer.stamp(
            call.params().without("task"), profile.hello().get("clientInfo"), declared);
    this.params = Meta.with(stamped, Meta.LOG_LEVEL, Json.of(level));
  }

  void begin() {
    call.onCancel(notice -> List.copyOf(open).forEach(each -> each.cancel(notice)));
    call.onEnd(() -> List.copyOf(open).forEach(each -> each.cancel("the call has ended")));
    send(params);
  }

  private void send(Json roundParams) {
    Call round = track(Call.own(call.method(), roundParams, this));
    round.attempt(() -> tenant.forward(round));
  }

  private Call track(Call inner) {
    open.add(inner);
    inner.onEnd(() -> open.remove(inner));
    return inner;
  }

  @Override
  public void report(Message message) {
    call.report(message);
  }

  @Override
  public void respond(Message response) {
    call.attempt(() -> next(response));
  }

  private void next(Message response) {
    Json result = response.result();
    if (!result.get("resultType").text("").equals("input_required")) {
      call.answer(response);
      return;
    }
    if (++rounds > LIMIT) {
      call.fail(
          ErrorCodes.INTERNAL_ERROR, "The server still asked for input after " + LIMIT + " rounds");
      return;
    }
    Json retry = params.with("requestState", result.get("requestState").copy());
    Map<String, Json> requests = result.get("inputRequests").fields();
    if (requests.isEmpty()) {
      monitor.when(() -> false, POLL, call, () -> send(retry));
      return;
    }
    answers = Json.object();
    requests.forEach(
        (key, request) ->
            call.attempt(
                () -> ask(request, answer -> answered(key, answer, requests.size(), retry))));
  }

  private void ask(Json request, Responder responder) {
    String method = request.get("method").text("");
    Json asked = request.get("params");
    if (asked.get("mode").text("").equals("url") && !asked.has("elicitationId")) {
      asked = asked.with("elicitationId", UUID.randomUUID().toString());
    }
    String needed = ClientCapabilities.neededBy(Message.notification(method, asked));
    if (method.equals(Methods.LIST_ROOTS) && ownsRoots) {
      responder.respond(
          Message.result(Json.NULL, Json.object().with("roots", Json.array(tenant.roots()))));
    } else if (needed == null || !capabilities.has(needed)) {
      call.fail(
          ErrorCodes.INTERNAL_ERROR,
          "The server needs "
              + requireNonNullElse(needed, method)
              + ", which this client does not support");
    } else {
      tenant.ask(track(Call.own(method, asked, responder)), call);
    }
  }

  private void answered(String key, Message answer, int expected, Json retry) {
    // This era has no way to hand the server an error, so the caller gets it.
    if (answer.isError()) {
      call.answer(answer);
      return;
    }
    answers = answers.with(key, answer.result());
    if (answers.fields().size() == expected) {
      call.attempt(() -> send(retry.with("inputResponses", answers)));
    }
  }
}
