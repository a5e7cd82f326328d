package dev.patchbay.persist.registry;

import dev.patchbay.persist.files.Folders;
import dev.patchbay.protocol.json.Json;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a registered server. It becomes a file name and the prefix of tool names. */
public record ServerName(String value) {

  /** What stands between a server's name and the name of its tool or prompt. */
  public static final String SEPARATOR = "__";

  private static final Pattern SAFE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

  public ServerName {
    String fault = fault(value);
    if (fault != null) {
      throw new IllegalArgumentException("the server name " + Json.of(value) + " " + fault);
    }
  }

  private static @Nullable String fault(String name) {
    if (!SAFE.matcher(name).matches()) {
      return "must be 1 to 64 letters, digits, _ or -, and start with a letter or digit";
    }
    // With a trailing _, "a___b" could be a's tool "_b" as well.
    if (name.contains(SEPARATOR) || name.endsWith("_")) {
      return "may not hold __ or end in _, because __ separates a server from its tools";
    }
    return name.equals("patchbay") || name.equals("session") ? "is reserved" : null;
  }

  /** Where this server's output is kept. */
  public Path log(Folders folders) {
    return folders.serverLogs().resolve(value + ".log");
  }

  @Override
  public String toString() {
    return value;
  }
}
