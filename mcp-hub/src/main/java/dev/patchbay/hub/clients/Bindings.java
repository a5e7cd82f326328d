package dev.patchbay.hub.clients;

import static java.util.Objects.requireNonNull;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.hub.calls.Call;
import dev.patchbay.persist.registry.ServerEntry;
import dev.patchbay.protocol.mcp.ListKind;
import dev.patchbay.protocol.rpc.ErrorCodes;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A session's binding to each server that it can see, by name. Guarded by the monitor. */
final class Bindings {
  private final Session session;
  private final Surroundings hub;
  private final SortedMap<String, Binding> byName = new TreeMap<>();

  Bindings(Session session, Surroundings hub) {
    this.session = session;
    this.hub = hub;
  }

  /**
   * Follows a change to the registry or the client's project, and tells the client what it means.
   */
  void refresh() {
    String only = session.attach().server();
    Map<String, ServerEntry> visible = new TreeMap<>(hub.directory().registry().servers());
    visible
        .values()
        .removeIf(e -> !e.enabled() || (only != null && !only.equals(e.name().value())));
    Set<ListKind> changed = EnumSet.noneOf(ListKind.class);
    for (String name : List.copyOf(byName.keySet())) {
      if (!visible.containsKey(name)) {
        changed.addAll(requireNonNull(byName.remove(name)).close());
      }
    }
    visible.forEach(
        (name, entry) ->
            changed.addAll(
                byName.computeIfAbsent(name, n -> new Binding(session, entry, hub)).update(entry)));
    session.announce(changed);
    hub.monitor().changed();
  }

  @Nullable Binding get(String server) {
    return byName.get(server);
  }

  /** The binding to a server; null after failing the call with why there is none. */
  @Nullable Binding require(String server, Call call) {
    try {
      hub.directory().require(server);
    } catch (PatchbayException e) {
      call.fail(ErrorCodes.INVALID_PARAMS, e.problem());
    }
    return byName.get(server);
  }

  List<Binding> all() {
    return List.copyOf(byName.values());
  }

  void close() {
    all().forEach(Binding::close);
    byName.clear();
  }
}
