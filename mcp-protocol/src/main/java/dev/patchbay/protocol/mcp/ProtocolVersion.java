package dev.patchbay.protocol.mcp;

import dev.patchbay.protocol.json.Json;
import java.util.Optional;

/** The versions of MCP that open with an {@code initialize} handshake, oldest first. */
public enum ProtocolVersion {
  V2024_11_05("2024-11-05"),
  V2025_03_26("2025-03-26"),
  V2025_06_18("2025-06-18"),
  V2025_11_25("2025-11-25");

  public static final ProtocolVersion LATEST = V2025_11_25;

  private final String date;

  ProtocolVersion(String date) {
    this.date = date;
  }

  /** The version that a JSON value names, if it is one of these. */
  public static Optional<ProtocolVersion> of(Json name) {
    for (ProtocolVersion version : values()) {
      if (version.date.equals(name.text())) {
        return Optional.of(version);
      }
    }
    return Optional.empty();
  }

  /** The version that a server answers with: the one asked for if known, else the latest. */
  public static ProtocolVersion negotiate(Json requested) {
    return of(requested).orElse(LATEST);
  }

  public String date() {
    return date;
  }

  public boolean isBefore(ProtocolVersion other) {
    return compareTo(other) < 0;
  }
}
