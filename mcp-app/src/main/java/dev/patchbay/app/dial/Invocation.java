package dev.patchbay.app.dial;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Provider;
import dev.patchbay.api.Variables;
import dev.patchbay.api.ipc.IpcProvider;
import dev.patchbay.api.secrets.SecretStoreProvider;
import dev.patchbay.hub.control.Attach;
import dev.patchbay.hub.control.Selection;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.protocol.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * The circumstances in which the command was run.
 *
 * @param launcher this image's {@code bin/patchbay}, by a path that outlasts an upgrade if it has one
 */
public record Invocation(Variables variables, Path cwd, Path launcher, String version) {

  /** The launcher sets some variables aside under this prefix, to keep them from the JVM. */
  private static final String SET_ASIDE = "PATCHBAY_CALLER_";

  public static Invocation ofThisProcess() {
    Map<String, String> variables = new HashMap<>(System.getenv());
    for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
      if (variable.getKey().startsWith(SET_ASIDE)) {
        String name = variable.getKey().substring(SET_ASIDE.length());
        variables.remove(variable.getKey());
        variables.remove(name);
        if (!variable.getValue().isEmpty()) {
          variables.put(name, variable.getValue());
        }
      }
    }
    Variables callers = new Variables(variables);
    Path own = Path.of(System.getProperty("java.home"), "bin", "patchbay");
    return new Invocation(
        callers,
        Path.of("").toAbsolutePath(),
        StablePath.of(own, System.getProperty(StablePath.CALLED_AS), callers),
        Invocation.class.getModule().getDescriptor().rawVersion().orElse("0"));
  }

  /** The same, as if these variables were set too. */
  public Invocation with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(variables.all());
    all.putAll(more);
    return new Invocation(new Variables(all), cwd, launcher, version);
  }

  public Folders folders() throws PatchbayException {
    return Folders.resolve(variables);
  }

  /** The existing folder that an option names. */
  public Path folder(String option, String typed) throws UsageException {
    Path folder = cwd.resolve(inHome(typed)).normalize();
    if (!Files.isDirectory(folder)) {
      throw new UsageException(
          option + " " + typed + " is not a folder", "give the path of a folder that exists");
    }
    return folder;
  }

  /** No shell stands between a client and this command to fill in {@code ~}. */
  private String inHome(String path) {
    Optional<Path> home = variables.folder("HOME");
    return home.isPresent() && (path + "/").startsWith("~/")
        ? home.get() + path.substring(1)
        : path;
  }

  /** The variables that a program started elsewhere needs in order to find this user's hub. */
  public Map<String, String> unusualVariables() throws PatchbayException {
    Map<String, String> unusual = new HashMap<>();
    for (String name : List.of("PATCHBAY_HOME", "PATCHBAY_SOCKET_DIR")) {
      variables.override(name).ifPresent(folder -> unusual.put(name, folder.toString()));
    }
    Path home = folders().home();
    Map.of(
            "HOME", Path.of(System.getProperty("user.home", "")),
            "XDG_CONFIG_HOME", home.resolve(".config"),
            "XDG_STATE_HOME", home.resolve(".local/state"))
        .forEach(
            (name, usual) ->
                variables
                    .folder(name)
                    .filter(folder -> !folder.equals(usual))
                    .ifPresent(folder -> unusual.put(name, folder.toString())));
    for (String name : List.of(IpcProvider.SELECTOR, SecretStoreProvider.SELECTOR)) {
      variables.get(name).ifPresent(provider -> unusual.put(name, provider));
    }
    return unusual;
  }

  public IpcProvider ipc() throws PatchbayException {
    return Provider.select(ServiceLoader.load(IpcProvider.class), IpcProvider.SELECTOR, variables);
  }

  /**
   * This process as a client of the hub.
   *
   * @param project the folder that the user named, or null
   */
  public Attach asClient(@Nullable String server, @Nullable String project, boolean command)
      throws UsageException {
    // While a client has no project open, its variable for one is empty or is left as it stands.
    boolean none = project == null || project.matches("|\\$\\{[\\w:]+}");
    Path folder = project == null || none ? null : folder("--project", project);
    return new Attach(
        ProcessHandle.current().pid(),
        cwd,
        variables,
        new Selection(server, folder, null),
        command,
        Json.MISSING);
  }
}
