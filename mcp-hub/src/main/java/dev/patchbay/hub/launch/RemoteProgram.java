package dev.patchbay.hub.launch;

import dev.patchbay.api.Variables;
import dev.patchbay.api.environment.Environment;
import dev.patchbay.api.environment.FilePath;
import dev.patchbay.api.environment.ProcessSpec;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.persist.masking.Secrets;
import dev.patchbay.plugins.environments.Environments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The entry of a server in another environment, resolved for one client.
 *
 * @param on the environment's name
 * @param command the program, which is looked up there, and its arguments
 * @param variables the entry's own, and all that the server gets from here
 * @param directory counts from the home folder there
 * @param login the client's variables for the local {@code ssh}
 */
public record RemoteProgram(
    String on,
    List<String> command,
    Map<String, String> variables,
    String directory,
    Map<String, String> login,
    String identity,
    Secrets secrets,
    @Nullable Seal seal)
    implements Executable {

  private static final String AGENT = "SSH_AUTH_SOCK";

  /**
   * Logs in and starts it, so it is never called under the monitor.
   *
   * @param hub the hub's own variables, whose agent stands in where the client has stripped its own
   */
  public Process start(Folders folders, Variables hub) throws IOException {
    Map<String, String> forSsh = new HashMap<>(login);
    hub.get(AGENT).ifPresent(agent -> forSsh.putIfAbsent(AGENT, agent));
    try (Environments environments = new Environments(folders, new Variables(forSsh))) {
      Environment environment = environments.open(on);
      List<String> words = new ArrayList<>(command);
      if (words.getFirst().startsWith("~/")) {
        words.set(0, locate(words.getFirst(), environment).value());
      }
      return environment.start(
          new ProcessSpec(words, new Variables(variables), locate(directory, environment)));
    }
  }

  private static FilePath locate(String path, Environment environment) throws IOException {
    return path.startsWith("/")
        ? new FilePath(path)
        : environment.home().resolve(path.replaceFirst("^~(?=/|$)", "."));
  }

  /** The identity only, because the rest may hold secrets. */
  @Override
  public String toString() {
    return identity;
  }
}
