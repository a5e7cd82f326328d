package dev.patchbay.app.completion;

import dev.patchbay.api.Provider;
import dev.patchbay.api.Providers;
import dev.patchbay.app.dial.Invocation;
import dev.patchbay.app.dial.Known;
import dev.patchbay.app.providers.Spi;
import dev.patchbay.hub.control.Part;
import dev.patchbay.ipc.slots.Slots;
import dev.patchbay.persist.catalog.CatalogStore;
import dev.patchbay.persist.clients.Clients;
import dev.patchbay.persist.registry.Registry;
import dev.patchbay.persist.registry.Scope;
import dev.patchbay.persist.registry.ServerEntry;
import dev.patchbay.persist.registry.ServerName;
import dev.patchbay.persist.secrets.Vault;
import dev.patchbay.plugins.environments.Environments;
import dev.patchbay.plugins.store.PluginStore;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.ListKind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names that an argument may take, from files alone: no hub is started or asked. */
public final class KnownNames {
  /** Stands for the label SERVER in a command that takes the live sessions as one. */
  static final String SERVER_OR_SESSION = "SERVER|session";

  private final Invocation invocation;

  public KnownNames(Invocation invocation) {
    this.invocation = invocation;
  }

  /**
   * The values for an argument with this label.
   *
   * @param earlier the positional arguments before it, by label
   */
  Candidates of(String label, Map<String, String> earlier) throws IOException {
    if (Set.of("PLUGIN", "ENV").contains(label) && !Part.PLUGINS.isPresent()) {
      return Candidates.NOTHING;
    }
    return switch (label) {
      case "SERVER" -> Candidates.of(registry().names());
      case SERVER_OR_SESSION -> serversAndSession();
      case "SLOT" -> Candidates.of(slots());
      case "PROFILE" -> Candidates.of(registry().profiles().names());
      case "SECRET" ->
          Candidates.of(new Vault(invocation.folders(), invocation.variables()).list().keySet());
      case "CLIENT" -> Candidates.of(Clients.all().stream().map(Provider::name).toList());
      case "STORE" -> providers(Spi.SECRET_STORE);
      case "SCHEDULER" -> providers(Spi.SCHEDULER);
      case "SPI" -> Candidates.of(Spi.choosable());
      case "PROVIDER" -> providers(Spi.named(earlier.getOrDefault("SPI", "")));
      case "PLUGIN" ->
          Candidates.of(new PluginStore(invocation.folders()).read().plugins().keySet());
      case "SCOPE" -> Candidates.of(Scope.names());
      case "ENV" -> environments();
      case "TOOL" -> toolNames(earlier);
      case "K=V" -> argumentKeys(earlier);
      case "DIR", "DIR|URL" -> Candidates.FOLDERS;
      case "FILE", "PATH", "COMMAND" -> Candidates.FILES;
      default -> Candidates.NOTHING;
    };
  }

  private Candidates serversAndSession() throws IOException {
    List<String> names = new ArrayList<>(registry().names());
    if (!slots().isEmpty()) {
      names.add(ServerName.SESSION.value());
    }
    return Candidates.of(names);
  }

  private List<String> slots() {
    try {
      return new Slots(invocation.ipc(), invocation.variables())
          .numbers().stream().map(String::valueOf).toList();
    } catch (IOException unusable) {
      return List.of();
    }
  }

  private static Candidates providers(Spi spi) {
    return Candidates.of(Providers.all(spi.type()).stream().map(Provider::name).sorted().toList());
  }

  private Registry registry() throws IOException {
    return Known.servers(invocation.folders());
  }

  private Candidates environments() throws IOException {
    try (Environments environments =
        new Environments(invocation.folders(), invocation.variables())) {
      return Candidates.of(environments.names());
    }
  }

  private Candidates toolNames(Map<String, String> earlier) throws IOException {
    Map<String, String> words = new LinkedHashMap<>();
    tools(earlier)
        .forEach(tool -> words.put(tool.get("name").text(""), tool.get("description").text("")));
    return Candidates.of(words);
  }

  private Candidates argumentKeys(Map<String, String> earlier) throws IOException {
    Map<String, String> words = new LinkedHashMap<>();
    for (Json tool : tools(earlier)) {
      if (tool.get("name").text("").equals(earlier.get("TOOL"))) {
        tool.get("inputSchema")
            .get("properties")
            .fields()
            .forEach((key, schema) -> words.put(key + "=", schema.get("description").text("")));
      }
    }
    return Candidates.of(words);
  }

  private List<Json> tools(Map<String, String> earlier) throws IOException {
    ServerEntry entry = registry().servers().get(earlier.getOrDefault("SERVER", ""));
    return entry == null
        ? List.of()
        : new CatalogStore(invocation.folders().catalog()).newest(entry.name(), ListKind.TOOLS);
  }
}
