package dev.patchbay.api;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** A process's environment variables. On Windows, the case of a name does not matter. */
public record Variables(Map<String, String> all) {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  public Variables {
    all = WINDOWS ? ignoringCase(all) : Map.copyOf(all);
  }

  /** Names keep their spelling, but for {@code Path}, which copies of this map know as PATH. */
  static Map<String, String> ignoringCase(Map<String, String> variables) {
    Map<String, String> folded = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    // Sorted, so that of two spellings the same one always wins.
    for (Map.Entry<String, String> variable : new TreeMap<>(variables).entrySet()) {
      String name = variable.getKey();
      folded.put(
          name.equalsIgnoreCase("PATH") ? "PATH" : name, requireNonNull(variable.getValue()));
    }
    return Collections.unmodifiableMap(folded);
  }

  /** These variables, with others set on top of them. */
  public Variables with(Map<String, String> more) {
    Map<String, String> both = new TreeMap<>(WINDOWS ? String.CASE_INSENSITIVE_ORDER : null);
    both.putAll(all);
    both.putAll(more);
    return new Variables(both);
  }

  /** The user's home folder: {@code HOME} or, on Windows, first {@code USERPROFILE}. */
  public Optional<Path> home() {
    Optional<Path> profile = WINDOWS ? folder("USERPROFILE") : Optional.empty();
    return profile.isPresent() ? profile : folder("HOME");
  }

  /** The variable's value. An empty one counts as unset. */
  public Optional<String> get(String name) {
    String value = all.get(name);
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  /** The folder that a variable names. A relative path counts as unset, as XDG has it. */
  public Optional<Path> folder(String name) {
    try {
      Path path = Path.of(all.getOrDefault(name, ""));
      return path.isAbsolute() ? Optional.of(path.normalize()) : Optional.empty();
    } catch (InvalidPathException noPath) {
      return Optional.empty();
    }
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
          "set "
              + name
              + " to a path that starts with "
              + (WINDOWS ? "a drive" : "/")
              + ", or unset it");
    }
    return folder;
  }

  /** Names only, because values may be secret. */
  @Override
  public String toString() {
    return "Variables" + new TreeSet<>(all.keySet());
  }
}
