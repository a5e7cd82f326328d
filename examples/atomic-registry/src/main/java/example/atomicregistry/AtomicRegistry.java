package example.atomicregistry;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.patchbay.api.PatchbayException;
import dev.patchbay.persist.registry.RegistryFile;
import dev.patchbay.persist.registry.ServerEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Adds servers to a registry from several threads at once. Processes may do the same. */
public final class AtomicRegistry {
  private AtomicRegistry() {}

  public static void main(String[] args) throws IOException {
    // The user's own registry is at Folders.resolve(variables).registry().
    Path file = Files.createTempDirectory("registry").resolve("mcp_servers.json");
    RegistryFile registry = new RegistryFile(file);

    Stream.of("files", "memory", "time").parallel().forEach(name -> add(registry, name));
    registry.setEnabled("time", false);

    for (ServerEntry server : registry.read().servers().values()) {
      System.out.println(server.name() + (server.enabled() ? " is on" : " is off"));
    }

    try {
      registry.remove("memroy");
    } catch (PatchbayException e) {
      System.out.println(e.problem().code() + ": " + e.problem().message());
    }
  }

  private static void add(RegistryFile registry, String name) {
    ObjectNode entry = JsonNodeFactory.instance.objectNode().put("command", "npx");
    entry.putArray("args").add("-y").add("@example/" + name);
    try {
      registry.add(name, entry, /* replace= */ false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
