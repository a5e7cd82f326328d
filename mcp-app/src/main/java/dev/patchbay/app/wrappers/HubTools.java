package dev.patchbay.app.wrappers;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.app.dial.HubLink;
import dev.patchbay.app.dial.Invocation;
import dev.patchbay.app.dial.Known;
import dev.patchbay.app.dial.McpClient;
import dev.patchbay.app.dial.ServerChecks;
import dev.patchbay.codemode.wrappers.FolderReport;
import dev.patchbay.codemode.wrappers.ToolSource;
import dev.patchbay.codemode.wrappers.WrapperFolders;
import dev.patchbay.hub.control.Control;
import dev.patchbay.persist.registry.Registry;
import dev.patchbay.persist.registry.ServerEntry;
import dev.patchbay.persist.registry.ServerName;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.Apps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Asks a hub for the tools that a folder's wrappers can call. */
public final class HubTools implements ToolSource {
  /** The hub's refusals of a server that a client is not meant to have. */
  private static final Set<String> GONE = Set.of("unknown_server", "server_hidden");

  private final Invocation invocation;
  private final ServerChecks.Dialer dialer;

  public HubTools(Invocation invocation, ServerChecks.Dialer dialer) {
    this.invocation = invocation;
    this.dialer = dialer;
  }

  /** Writes every registered folder of wrappers anew. */
  public List<FolderReport> regenerateWrappers() throws IOException {
    return new WrapperFolders(invocation.folders(), invocation.launcher()).regenerateAll(this);
  }

  @Override
  public Set<String> servers(Viewpoint viewpoint) throws IOException {
    Set<String> servers = new TreeSet<>(registry().names());
    // This starts at once all servers that have no catalog yet, and finds those of plugins.
    for (Json tool : list(viewpoint, null)) {
      String shown = tool.get("name").text("");
      int cut = shown.indexOf(ServerName.SEPARATOR);
      if (cut > 0) {
        servers.add(shown.substring(0, cut));
      }
    }
    return servers;
  }

  @Override
  public Optional<List<Json>> tools(Viewpoint viewpoint, String server) throws IOException {
    ServerEntry entry = registry().servers().get(server);
    if (entry != null && !entry.access().admits(project(viewpoint), invocation.folders().home())) {
      return Optional.empty();
    }
    try {
      return Optional.of(list(viewpoint, server));
    } catch (PatchbayException e) {
      if (GONE.contains(e.problem().code())) {
        return Optional.empty();
      }
      throw e;
    }
  }

  @Override
  public List<Json> withheld(Viewpoint viewpoint, String server) throws IOException {
    ServerEntry entry = registry().servers().get(server);
    if (entry == null || !entry.access().strict()) {
      return List.of();
    }
    try (HubLink link = open(viewpoint, server)) {
      // With no digests, this approves nothing and tells what is pending.
      return new McpClient(link.reader(), link.writer(), ignored -> {})
              .request(Control.APPROVE, Json.object().with("server", server))
              .get("changes")
              .elements()
              .stream()
              .map(change -> change.get("before"))
              .filter(Json::isPresent)
              .toList();
    }
  }

  private HubLink open(Viewpoint viewpoint, @Nullable String server) throws IOException {
    return dialer.open(
        invocation
            .asClient(server, project(viewpoint).toString(), true)
            .inProfile(viewpoint.profile().isEmpty() ? null : viewpoint.profile()));
  }

  private List<Json> list(Viewpoint viewpoint, @Nullable String server) throws IOException {
    try (HubLink link = open(viewpoint, server)) {
      McpClient mcp =
          new McpClient(link.reader(), link.writer(), ignored -> {})
              .initialize("patchbay", invocation.version());
      return mcp.hasTools()
          ? mcp.listTools().get("tools").elements().stream()
              .filter(tool -> !Apps.isAppOnly(tool))
              .toList()
          : List.of();
    }
  }

  private static Path project(Viewpoint viewpoint) throws IOException {
    if (!Files.isDirectory(viewpoint.project())) {
      throw new PatchbayException(
          "project_missing",
          "the project " + viewpoint.project() + " of these wrappers is gone",
          "run \"patchbay wrappers\" for their folder again, in the project's new place");
    }
    return viewpoint.project().toRealPath();
  }

  private Registry registry() throws IOException {
    // A plugin that cannot be read must not be taken for one that is gone.
    Known.requirePluginsReadable(invocation.folders());
    return Known.servers(invocation.folders());
  }
}
