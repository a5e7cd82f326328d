package dev.patchbay.api.environment;

import java.io.File;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Optional;

/**
 * An absolute path in some {@link Environment}, with {@code /} between its names and no {@code .}
 * or {@code ..}. It is no {@link Path}, so a remote one cannot be opened here by mistake.
 *
 * <p>On Windows a path may also start with a drive, as in {@code C:/Users}, and a backslash counts
 * as a slash. The drives lie in {@link #ROOT}.
 */
public record FilePath(String value) implements Serializable {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  public static final FilePath ROOT = new FilePath("/");

  /** Drops {@code .} and {@code ..} by the text alone, without regard to links. */
  public FilePath {
    value = withSlashes(value);
    String drive = driveOf(value);
    if (!value.startsWith(drive + "/") || value.indexOf('\0') >= 0) {
      throw new IllegalArgumentException(
          "The path '" + value + "' must start with / and hold no NUL");
    }
    Deque<String> names = new ArrayDeque<>();
    for (String name : value.substring(drive.length()).split("/", -1)) {
      if (name.equals("..")) {
        drive = names.pollLast() == null ? "" : drive;
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    value = drive.toUpperCase(Locale.ROOT) + "/" + String.join("/", names);
  }

  private static String withSlashes(String path) {
    return WINDOWS ? path.replace('\\', '/') : path;
  }

  private static String driveOf(String path) {
    return WINDOWS && path.matches("(?s)[A-Za-z]:/.*") ? path.substring(0, 2) : "";
  }

  /** Another path, which counts from this one unless it is absolute. */
  public FilePath resolve(String other) {
    String path = withSlashes(other);
    return new FilePath(path.startsWith(driveOf(path) + "/") ? path : value + "/" + path);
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
    return equals(folder)
        || folder.equals(ROOT)
        || value.startsWith(folder.value.endsWith("/") ? folder.value : folder.value + "/");
  }

  @Override
  public String toString() {
    return value;
  }
}
