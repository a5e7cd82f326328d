package dev.patchbay.hub.servers;

import dev.patchbay.hub.calls.Call;
import dev.patchbay.persist.catalog.Catalog;
import dev.patchbay.persist.registry.ServerEntry;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.ListKind;
import dev.patchbay.protocol.mcp.Meta;
import dev.patchbay.protocol.mcp.Methods;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one process is known to list, and the storing and pinning of it. Guarded by the monitor. */
final class Listing {
  private final Catalogs catalogs;
  private final Placement placement;
  private @Nullable Catalog catalog;
  private boolean whole = true;

  /** Whether the pins have been compared with what this life of the process lists. */
  private boolean pinned;

  Listing(Catalogs catalogs, Placement placement) {
    this.catalogs = catalogs;
    this.placement = placement;
    this.catalog = catalogs.load(placement);
  }

  @Nullable Catalog catalog() {
    return catalog;
  }

  /**
   * Takes the running server's catalog, and returns the lists that differ.
   *
   * @param isWhole false while its tools are still awaited
   * @param mayStore false if it is not for other clients to see
   */
  Set<ListKind> take(ServerEntry entry, Catalog fresh, boolean isWhole, boolean mayStore) {
    Catalog old = catalog;
    catalog = fresh;
    boolean same = fresh.equals(old);
    if (isWhole && mayStore && !(same && whole)) {
      catalogs.save(placement, fresh);
    }
    if (isWhole && !(same && pinned)) {
      catalogs.pin(entry, placement, fresh);
      pinned = true;
    }
    whole = isWhole;
    return Catalog.differences(old, fresh);
  }

  /** Takes other tools in place of those of {@code before}, if it has those, and says if it had. */
  boolean replaceTools(Catalog before, Json tools) {
    if (catalog == null || !catalog.items(ListKind.TOOLS).equals(before.items(ListKind.TOOLS))) {
      return false;
    }
    catalog = catalog.with(ListKind.TOOLS, tools);
    return true;
  }

  void processEnded() {
    pinned = false;
    catalog = whole ? catalog : null;
  }

  /** The definition of the tool that a call names; missing if it names none that is listed. */
  Json toolOf(Call call) {
    if (catalog == null || !call.method().equals(Methods.CALL_TOOL)) {
      return Json.MISSING;
    }
    String name = call.params().get("name").text("");
    return catalog.items(ListKind.TOOLS).stream()
        .filter(tool -> name.equals(tool.get("name").text()))
        .findFirst()
        .orElse(Json.MISSING);
  }

  /** Why a stateless call contradicts its headers by its tool's schema, or null. */
  @Nullable String mismatch(Call call) {
    Json tool = Meta.isStateless(call.params()) ? toolOf(call) : Json.MISSING;
    return tool.isPresent()
        ? call.mismatch(tool.get("inputSchema"), call.params().get("arguments"))
        : null;
  }
}
