package dev.patchbay.api;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** A process's environment variables. */
public record Variables(Map<String, String> all) {

  public Variables {
    all = Map.copyOf(all);
  }

  /** The variable's value. An empty one counts as unset. */
  public Optional<String> get(String name) {
    String value = all.get(name);
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  /** The folder that a variable names. A relative path counts as unset, as XDG has it. */
  public Optional<Path> folder(String name) {
    Path path = Path.of(all.getOrDefault(name, ""));
    return path.isAbsolute() ? Optional.of(path.normalize()) : Optional.empty();
  }

  /**
   * The folder that one of Patchbay's own variables names. Ignoring a relative path here would put
   * files where the user asked not to have them, so it is refused.
   */
  public Optional<Path> override(String name) throws PatchbayException {
    Optional<Path> folder = folder(name);
    if (folder.isEmpty() && get(name).isPresent()) {
      throw new PatchbayException(
          "relative_path",
          name + " must be an absolute path, but is \"" + all.get(name) + "\"",
          "set " + name + " to a path that starts with /, or unset it");
    }
    return folder;
  }

  /** Names only, because values may be secret. */
  @Override
  public String toString() {
    return "Variables" + new TreeSet<>(all.keySet());
  }
}
