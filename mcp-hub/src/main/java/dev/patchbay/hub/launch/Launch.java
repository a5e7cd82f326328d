package dev.patchbay.hub.launch;

import dev.patchbay.persist.registry.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * All that it takes to start a server for one client.
 *
 * @param command the program's absolute path and its arguments
 * @param identity equal for two clients exactly when the entry resolves alike for them
 */
public record Launch(
    List<String> command,
    Map<String, String> environment,
    Path directory,
    String identity,
    Secrets secrets) {

  /** The identity only, because the rest may hold secrets. */
  @Override
  public String toString() {
    return identity;
  }
}
