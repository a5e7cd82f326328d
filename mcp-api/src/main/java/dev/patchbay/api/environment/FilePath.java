package dev.patchbay.api.environment;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/**
 * An absolute path in some {@link Environment}, with {@code /} between its names and no {@code .}
 * or {@code ..}. It is no {@link Path}, so a remote one cannot be opened here by mistake.
 */
public record FilePath(String value) implements Serializable {
  public static final FilePath ROOT = new FilePath("/");

  /** Drops {@code .} and {@code ..} by the text alone, without regard to links. */
  public FilePath {
    if (!value.startsWith("/") || value.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "The path '" + value + "' must start with / and hold no NUL");
    }
    Deque<String> names = new ArrayDeque<>();
    for (String name : value.split("/", -1)) {
      if (name.equals("..")) {
        names.pollLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    value = "/" + String.join("/", names);
  }

  /** Another path, which counts from this one unless it is absolute. */
  public FilePath resolve(String other) {
    return new FilePath(other.startsWith("/") ? other : value + "/" + other);
  }

  /** Empty for the root. */
  public Optional<FilePath> parent() {
    return equals(ROOT) ? Optional.empty() : Optional.of(resolve(".."));
  }

  /** The last name; empty for the root. */
  public String name() {
    return value.substring(value.lastIndexOf('/') + 1);
  }

  /** Whether this is the folder or lies in it, by the text alone. */
  public boolean isWithin(FilePath folder) {
    return equals(folder) || folder.equals(ROOT) || value.startsWith(folder.value + "/");
  }

  @Override
  public String toString() {
    return value;
  }
}
