package dev.patchbay.hub.servers;

import dev.patchbay.api.Problem;
import dev.patchbay.hub.calls.Call;
import dev.patchbay.hub.calls.Outgoing;
import dev.patchbay.hub.transport.ServerTransport;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.LogLevel;
import dev.patchbay.protocol.mcp.Methods;
import dev.patchbay.protocol.rpc.ErrorCodes;
import dev.patchbay.protocol.rpc.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The conversation with one running server: calls go out, and each message that comes back goes to
 * the clients it concerns. Guarded by the monitor.
 */
final class Link {
  private static final int URL_ELICITATION_REQUIRED = -32042;

  private final Instance instance;
  private final Audience audience;
  private final ServerTransport transport;
  private final Activity activity;
  private final Questions questions;
  private final Outgoing outgoing = new Outgoing("");
  private final Set<String> subscribed = new HashSet<>();
  private @Nullable LogLevel level;

  Link(Instance instance, ServerTransport transport, Tenant starter, Services services) {
    this.instance = instance;
    this.audience = instance.audience();
    this.transport = transport;
    this.activity = new Activity(services.monitor(), starter);
    this.questions = new Questions(instance, transport, activity, services.budget());
  }

  ServerTransport transport() {
    return transport;
  }

  Activity activity() {
    return activity;
  }

  Questions questions() {
    return questions;
  }

  /** Sends a request of the hub's own. Its answer, or the cause of none, completes the future. */
  CompletableFuture<Message> request(String method, Json params) {
    CompletableFuture<Message> answer = new CompletableFuture<>();
    send(Call.own(method, params, answer::complete));
    return answer;
  }

  /** Sends a client's call. */
  void forward(Call call, Tenant tenant) {
    Json params = call.params();
    Tenant owner =
        call.method().startsWith("tasks/")
            ? activity.tasks().owner(params.get("taskId").text(""))
            : null;
    if (owner != null && !owner.equals(tenant)) {
      call.fail(ErrorCodes.INVALID_PARAMS, "Task not found");
      return;
    }
    if (call.method().equals(Methods.SUBSCRIBE) && !mustSubscribe(call, tenant)) {
      call.succeed(Json.object());
      return;
    }
    if (call.method().equals(Methods.UNSUBSCRIBE)) {
      subscribed.remove(params.get("uri").text(""));
    }
    String key = send(call);
    if (key != null) {
      activity.began(call, key, tenant);
      activity.tasks().follow(call, params, key, tenant);
      call.onResponse(response -> noteElicitations(response, tenant));
    }
  }

  private @Nullable String send(Call call) {
    String key = outgoing.send(call, transport::send);
    if (key == null) {
      call.fail(Failures.notReading(instance.name()));
    }
    return key;
  }

  /** Records a subscription, and tells whether the server has yet to hear of it. */
  private boolean mustSubscribe(Call call, Tenant tenant) {
    String uri = call.params().get("uri").text("");
    boolean known = subscribed.contains(uri);
    tenant.subscriptions().merge(uri, known, Boolean::logicalOr);
    call.onResponse(
        response -> {
          if (response.isError()) {
            tenant.subscriptions().remove(uri, false);
          } else if (tenant.subscriptions().replace(uri, true) != null) {
            subscribed.add(uri);
          }
          return response;
        });
    return !known;
  }

  private Message noteElicitations(Message response, Tenant tenant) {
    if (response.error().get("code").number(0) == URL_ELICITATION_REQUIRED) {
      response
          .error()
          .get("data")
          .get("elicitations")
          .elements()
          .forEach(e -> questions.noteUrlElicitation(e, tenant));
    }
    return response;
  }

  /** Brings the server's log level, subscriptions and roots in line with its present clients. */
  void align(Json capabilities) {
    LogLevel wanted = audience.level(level != null);
    if (wanted != null && wanted != level && capabilities.has("logging")) {
      level = wanted;
      tell(Methods.SET_LEVEL, "level", wanted.wireName());
    }
    for (String uri : audience.subscribed()) {
      if (subscribed.add(uri)) {
        tell(Methods.SUBSCRIBE, "uri", uri);
      }
    }
    for (String uri : List.copyOf(subscribed)) {
      if (!audience.wants(uri)) {
        subscribed.remove(uri);
        tell(Methods.UNSUBSCRIBE, "uri", uri);
      }
    }
    questions.announceRoots();
  }

  private void tell(String method, String name, String value) {
    send(Call.own(method, Json.object().with(name, value), ignored -> {}));
  }

  /** Routes a message from the server. List changes are not its concern. */
  void receive(Message message) {
    if (message.isResponse()) {
      outgoing.answer(message);
      activity.answered(Outgoing.key(message.id()));
    } else if (message.isRequest()) {
      questions.receive(message);
    } else {
      notified(message);
    }
  }

  private void notified(Message message) {
    switch (message.method()) {
      case Methods.PROGRESS -> progress(message);
      case Methods.CANCELLED -> questions.cancel(message);
      case Methods.RESOURCE_UPDATED -> {
        List<Tenant> subscribers = audience.subscribers(message.params().get("uri").text(""));
        (instance.isPrivate() ? audience.tenants() : subscribers)
            .forEach(t -> t.tell(message, null));
      }
      case Methods.TASK_STATUS -> {
        // It names a task, which only its owner may learn of.
        Map<Tenant, Optional<Call>> suspects = activity.suspects(message);
        activity.tasks().noteStatus(message.params());
        if (suspects.size() == 1) {
          tellEach(suspects, message);
        }
      }
      case Methods.ELICITATION_COMPLETE -> questions.completed(message);
      default -> {
        Map<Tenant, Optional<Call>> suspects = activity.suspects(message);
        if (suspects.values().stream().anyMatch(Optional::isPresent)) {
          tellEach(suspects, message);
        } else {
          audience.listeners().forEach(tenant -> tenant.tell(message, null));
        }
      }
    }
  }

  private static void tellEach(Map<Tenant, Optional<Call>> tenants, Message message) {
    tenants.forEach((tenant, cause) -> tenant.tell(message, cause.orElse(null)));
  }

  private void progress(Message message) {
    Call open = outgoing.progressing(message);
    Call call = open != null ? open : activity.tasks().progressing(message);
    if (call != null) {
      activity.heardOf(call);
      call.progress(message);
    }
  }

  /** Fails what the server was asked, and withdraws what it asked. */
  void close(Problem problem) {
    questions.withdrawAll();
    outgoing.failAll(problem);
  }
}
