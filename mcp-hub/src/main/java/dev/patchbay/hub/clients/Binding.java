package dev.patchbay.hub.clients;

import static java.util.Objects.requireNonNull;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Problem;
import dev.patchbay.hub.calls.Call;
import dev.patchbay.hub.launch.Launch;
import dev.patchbay.hub.servers.Instance;
import dev.patchbay.hub.servers.Seat;
import dev.patchbay.hub.servers.Tenant;
import dev.patchbay.hub.sessions.LiveSession;
import dev.patchbay.persist.catalog.Catalog;
import dev.patchbay.persist.masking.Secrets;
import dev.patchbay.persist.registry.ServerEntry;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.ListKind;
import dev.patchbay.protocol.mcp.LogLevel;
import dev.patchbay.protocol.mcp.Meta;
import dev.patchbay.protocol.mcp.Methods;
import dev.patchbay.protocol.rpc.Message;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One client's tie to one server: which process serves it, or why none can. Guarded by the monitor.
 */
final class Binding implements Tenant {

  /** How long a call waits for a tool list that its server has said is changing. */
  private static final Duration RELIST_PATIENCE = Duration.ofSeconds(5);

  private final Session session;
  private final Provenance provenance;
  private final Surroundings hub;
  private final Map<String, Boolean> subscriptions = new LinkedHashMap<>();

  private final Delivery delivery;

  /** The lists that the client was given while this server's part was still unknown. */
  private final Set<ListKind> missed = EnumSet.noneOf(ListKind.class);

  private final ConfirmedRounds confirmed = new ConfirmedRounds();
  private ToolGate gate;
  private Seat seat;
  private @Nullable Launch launch;
  private @Nullable Instance instance;
  private @Nullable Problem problem;

  /** Whether the client has called the instance, and so may have state there. */
  private boolean committed;

  /** Once between calls, or a server that never lists the same would keep its client listing. */
  private boolean relisted;

  private boolean closed;

  Binding(Session session, ToolGate gate, Provenance provenance, Surroundings hub) {
    this.provenance = provenance;
    this.session = session;
    this.gate = gate;
    this.hub = hub;
    this.seat = session.seat();
    this.delivery = new Delivery(session, name(), key());
  }

  /** Resolves the entry anew, and returns the lists that may now differ for the client. */
  Set<ListKind> update(ToolGate fresh) {
    Shown before = shown();
    gate = fresh;
    boolean regated = !before.gate().equals(fresh) && !before.tools().equals(shown().tools());
    Set<ListKind> changed = EnumSet.noneOf(ListKind.class);
    changed.addAll(place());
    if (regated) {
      changed.add(ListKind.TOOLS);
    }
    return changed;
  }

  private Set<ListKind> place() {
    ServerEntry entry = gate.entry();
    seat = session.seat();
    Instance target = null;
    try {
      launch = provenance.resolve(entry, seat);
      problem = null;
      target = provenance.pool().place(entry, launch, seat);
    } catch (PatchbayException e) {
      problem = e.problem();
    }
    if (instance != null
        && target != null
        && committed
        && provenance.pool().canStay(instance, target, seat)) {
      target = instance;
    }
    if (Objects.equals(target, instance)) {
      align();
      return Set.of();
    }
    Catalog before = catalog();
    committed = false;
    moveTo(target, true);
    return target != null && target.catalog() == null
        ? EnumSet.allOf(ListKind.class)
        : Catalog.differences(before, catalog());
  }

  /** Lets go of the server, and returns the lists that it had a part in. */
  Set<ListKind> close() {
    closed = true;
    Catalog before = catalog();
    problem = provenance.gone(gate.entry());
    moveTo(null, !session.isClosed());
    return Catalog.differences(before, null);
  }

  private void moveTo(@Nullable Instance target, boolean moving) {
    List<Call> unsent = instance == null ? List.of() : instance.detach(this, moving);
    instance = target;
    if (target != null) {
      target.attach(this);
    }
    unsent.forEach(call -> call.attempt(() -> forward(call)));
  }

  /** The instance. A failed resolution is tried again, since a program may have been installed. */
  @Nullable Instance resolved() {
    if (instance == null && !closed) {
      place();
      if (problem == null) {
        hub.directory().unresolved().remove(name());
      } else {
        hub.directory().unresolved().put(name(), problem);
      }
    }
    return instance;
  }

  /** Starts the server if its catalog is unknown. */
  void warm() {
    Instance target = resolved();
    if (target != null && target.catalog() == null) {
      target.start(this);
    }
  }

  /** Sends a call to the server, and its answer back in a form that the client can read. */
  void call(Call call) {
    String method = call.method();
    provenance.called();
    if (!Meta.isStateless(call.params())) {
      call.onResult(result -> shown().readable(method, result));
    }
    if (method.equals(ListKind.TOOLS.method())) {
      call.onResult(this::vetted);
    }
    delivery.translate(call);
    if (method.equals(Methods.UNSUBSCRIBE) && instance != null) {
      delivery.unsubscribed(call.params().get("uri").text(""));
      instance.unsubscribe(call, this);
    } else if (method.equals(Methods.CALL_TOOL)) {
      relisted = false;
      new GuardedCall(call, this, session, hub).begin();
    } else {
      forward(call);
    }
  }

  /** A page of tools that came from the server itself, which may differ from its catalog. */
  private Json vetted(Json page) {
    if (instance != null
        && !relisted
        && !Set.copyOf(items(ListKind.TOOLS)).containsAll(page.get("tools").elements())) {
      relisted = true;
      instance.relist();
    }
    return gate.filter(page);
  }

  @Override
  public void forward(Call call) {
    forward(call, true);
  }

  private void forward(Call call, boolean mayWait) {

    Instance target = resolved();
    Problem obstacle = target == null ? problem : provenance.obstacle();
    if (target == null || obstacle != null) {
      call.fail(requireNonNull(obstacle));
      return;
    }
    if (!committed && target.catalog() != null && ListKind.askedBy(call.method()) == null) {
      target = provenance.pool().share(target, seat);
      committed = true;
      if (!target.equals(instance)) {
        moveTo(target, true);
      }
    }
    // A call that has to wait for a start comes here again, and meets the lists of that start.
    boolean gated =
        call.method().equals(Methods.CALL_TOOL) && gate.restricts() && target.isRunning();
    Instance server = target;
    if (gated && mayWait && server.toolsAreChanging()) {
      hub.monitor()
          .when(
              () -> !server.toolsAreChanging(), RELIST_PATIENCE, call, () -> forward(call, false));
    } else if (!gated || gate.admit(call, items(ListKind.TOOLS))) {
      server.submit(call, this);
    }
  }

  void align() {
    if (instance != null) {
      instance.align();
    }
  }

  void subscribeAs(String uri, String alias) {
    delivery.subscribeAs(uri, alias);
  }

  /** The server's part of a list. If it is not known yet, the client is told once it is. */
  List<Json> itemsForList(ListKind kind) {
    if (catalog() == null) {
      missed.add(kind);
    }
    List<Json> items = shown().list(kind).get(kind.field()).elements();
    return kind == ListKind.TOOLS ? provenance.present(items) : items;
  }

  /** The tools that are not hidden, for a client that looks them up. */
  List<Json> toolsForLookup() {
    return provenance.present(shown().tools());
  }

  Shown shown() {
    return new Shown(catalog(), gate, seat.profile().version());
  }

  /** Text with what is known or seems to be secret masked. */
  String masked(String text) {
    Secrets seeming = Secrets.of(List.of(text), List.of());
    return (launch == null ? seeming : seeming.and(launch.secrets())).hide(text);
  }

  ConfirmedRounds confirmed() {
    return confirmed;
  }

  ToolGate gate() {
    return gate;
  }

  List<Json> items(ListKind kind) {
    Catalog catalog = catalog();
    return catalog == null ? List.of() : catalog.items(kind);
  }

  String name() {
    return gate.entry().name().value();
  }

  String key() {
    return provenance.key(gate.entry());
  }

  @Nullable LiveSession live() {
    return provenance.live();
  }

  @Nullable Instance instance() {
    return instance;
  }

  @Nullable Catalog catalog() {
    return instance == null ? null : instance.catalog();
  }

  /** True while a start that will bring the first catalog is under way. */
  boolean isWarming() {
    return instance != null && instance.catalog() == null && instance.isStarting();
  }

  /** Why the server cannot be used, or why it last failed; null if all is well. */
  @Nullable Problem problem() {
    return instance == null ? problem : instance.problem();
  }

  @Override
  public Seat seat() {
    return seat;
  }

  @Override
  public Launch launch() {
    return requireNonNull(launch);
  }

  @Override
  public List<Json> roots() {
    return session.roots();
  }

  @Override
  public @Nullable LogLevel logLevel() {
    return session.logLevel();
  }

  @Override
  public Map<String, Boolean> subscriptions() {
    return subscriptions;
  }

  @Override
  public void tell(Message notification, @Nullable Call cause) {
    delivery.tell(notification, cause);
  }

  @Override
  public void ask(Call question, @Nullable Call cause) {
    delivery.ask(question, cause);
  }

  @Override
  public void listsChanged(Set<ListKind> kinds, boolean first) {
    session.announce(
        first ? kinds.stream().filter(missed::contains).collect(Collectors.toSet()) : kinds);
    missed.clear();
  }

  @Override
  public void startFailed(Problem failure) {
    if (!missed.isEmpty()) {
      report(failure, null);
    }
  }

  /** Tells the client why the server is absent from a list, which has no room for an error. */
  void report(Problem failure, @Nullable Call cause) {
    delivery.report(failure, cause);
  }

  @Override
  public void rebind() {
    boolean warming = isWarming();
    Set<ListKind> changed = place();
    if (warming) {
      warm(); // Whoever waits for a first catalog now waits for another process's.
    } else {
      session.announce(changed);
    }
    hub.monitor().changed();
  }
}
