package dev.patchbay.hub.servers;

import static java.util.Objects.requireNonNull;

import dev.patchbay.hub.calls.Call;
import dev.patchbay.hub.calls.Incoming;
import dev.patchbay.hub.calls.Monitor;
import dev.patchbay.hub.calls.RecentMap;
import dev.patchbay.protocol.mcp.ListKind;
import dev.patchbay.protocol.mcp.Methods;
import dev.patchbay.protocol.rpc.Message;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whose work a process is doing. On standard output a server does not say which call its questions
 * and log messages belong to, so this is all there is to go by. Guarded by the monitor.
 */
final class Activity {

  /** How long a server is taken to be still at a cancelled call, whose end it never reports. */
  private static final Duration AFTER_CANCEL = Duration.ofSeconds(30);

  private static final Set<String> HOUSEKEEPING =
      Set.of(Methods.SUBSCRIBE, Methods.UNSUBSCRIBE, Methods.GET_TASK, Methods.LIST_TASKS);

  /** A client's call, and when the server last showed life on it. */
  private static final class Work {
    final Tenant tenant;
    long heard;

    Work(Tenant tenant, long heard) {
      this.tenant = tenant;
      this.heard = heard;
    }
  }

  private final Monitor monitor;
  private final Map<Call, Work> open = new LinkedHashMap<>();
  private final Map<String, Work> cancelled = RecentMap.of(Incoming.LIMIT);
  private final Tasks tasks = new Tasks();
  private @Nullable Tenant onlyClient;

  Activity(Monitor monitor, Tenant starter) {
    this.monitor = monitor;
    this.onlyClient = starter;
  }

  Tasks tasks() {
    return tasks;
  }

  /** Follows a call that was sent under the id {@code key}. */
  void began(Call call, String key, Tenant tenant) {
    if (!tenant.equals(onlyClient)) {
      onlyClient = null;
    }
    open.put(call, new Work(tenant, monitor.now()));
    call.onEnd(
        () -> {
          open.remove(call);
          // Taken back by answered(), unless the call ended without the server.
          if (!isHousekeeping(call)) {
            cancelled.put(key, new Work(tenant, monitor.now()));
          }
        });
  }

  void answered(String key) {
    cancelled.remove(key);
  }

  void heardOf(Call call) {
    Work work = open.get(call);
    if (work != null) {
      work.heard = monitor.now();
    }
  }

  boolean hasCalls() {
    return !open.isEmpty();
  }

  List<Call> silentFor(Duration duration) {
    return open.entrySet().stream()
        .filter(work -> monitor.hasPassed(duration, work.getValue().heard))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The clients whose work could have led to a message, each with a call of its if one is open. */
  Map<Tenant, Optional<Call>> suspects(Message message, @Nullable Call cause) {
    Work known = open.get(cause);
    if (known != null) {
      return Map.of(known.tenant, Optional.ofNullable(cause));
    }
    Tenant owner = tasks.ownerOf(message);
    if (owner != null) {
      return Map.of(owner, open.keySet().stream().filter(call -> isOf(call, owner)).findFirst());
    }
    Map<Tenant, Optional<Call>> suspects = new LinkedHashMap<>();
    open.forEach(
        (call, work) -> {
          if (!isHousekeeping(call)) {
            suspects.putIfAbsent(work.tenant, Optional.of(call));
          }
        });
    cancelled.values().removeIf(work -> monitor.hasPassed(AFTER_CANCEL, work.heard));
    cancelled.values().forEach(work -> suspects.putIfAbsent(work.tenant, Optional.empty()));
    tasks.busyOwners().forEach(tenant -> suspects.putIfAbsent(tenant, Optional.empty()));
    if (suspects.isEmpty()) {
      open.forEach((call, work) -> suspects.putIfAbsent(work.tenant, Optional.of(call)));
    }
    return suspects;
  }

  /** The client that started the process, as long as no other has called it. */
  @Nullable Tenant onlyClient() {
    return onlyClient;
  }

  private boolean isOf(Call call, Tenant tenant) {
    return requireNonNull(open.get(call)).tenant.equals(tenant) && !isHousekeeping(call);
  }

  private static boolean isHousekeeping(Call call) {
    return ListKind.askedBy(call.method()) != null || HOUSEKEEPING.contains(call.method());
  }
}
