package dev.patchbay.persist.registry;

import dev.patchbay.persist.files.Folders;
import dev.patchbay.protocol.json.Json;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of a registered server. It becomes a file name and the prefix of tool names. */
public final class ServerName {

  /** What stands between a server's name and the name of its tool or prompt. */
  public static final String SEPARATOR = "__";

  /** What the tools of a live session go under. No server can be registered with this name. */
  public static final ServerName SESSION = new ServerName();

  private static final Pattern SAFE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");

  private final String value;

  private ServerName() {
    this.value = "session";
  }

  /** Fails with an {@link IllegalArgumentException} that says why the text cannot be a name. */
  public ServerName(String value) {
    String fault = fault(value);
    if (fault != null) {
      throw new IllegalArgumentException("the server name " + Json.of(value) + " " + fault);
    }
    this.value = value;
  }

  public String value() {
    return value;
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
  public boolean equals(@Nullable Object other) {
    return other instanceof ServerName that && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }

  @Override
  public String toString() {
    return value;
  }
}
