package dev.patchbay.hub.launch;

import dev.patchbay.persist.masking.Secrets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A local server's entry, resolved for one client.
 *
 * @param command the program's absolute path and its arguments
 */
public record LocalProgram(
    List<String> command,
    Map<String, String> environment,
    Path directory,
    String identity,
    Secrets secrets,
    @Nullable Seal seal)
    implements Executable {

  /** The identity only, because the rest may hold secrets. */
  @Override
  public String toString() {
    return identity;
  }
}
