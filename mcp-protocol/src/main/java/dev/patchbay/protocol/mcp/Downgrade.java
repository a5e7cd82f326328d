package dev.patchbay.protocol.mcp;

import dev.patchbay.protocol.json.Json;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Rewrites content blocks that an older client does not know as text. A strict client would
 * otherwise throw away the whole result. Added fields are harmless and stay.
 */
public final class Downgrade {

  private Downgrade() {}

  /** The result of {@code method} as a client of that version can read it. */
  public static Json result(String method, Json result, ProtocolVersion client) {
    if (!client.isBefore(ProtocolVersion.V2025_06_18)) {
      return result;
    }
    return switch (method) {
      case Methods.CALL_TOOL -> map(result, "content", block -> block(block, client));
      case Methods.GET_PROMPT ->
          map(
              result,
              "messages",
              m -> m.isObject() ? m.with("content", block(m.get("content"), client)) : m);
      default -> result;
    };
  }

  private static Json map(Json result, String field, UnaryOperator<Json> change) {
    List<Json> items = result.get(field).elements();
    return items.isEmpty()
        ? result
        : result.with(field, Json.array(items.stream().map(change).toList()));
  }

  private static Json block(Json block, ProtocolVersion client) {
    String type = block.get("type").text("");
    if (type.equals("resource_link")) {
      return text("Resource " + block.get("name").text("") + ": " + block.get("uri").text(""));
    }
    if (type.equals("audio") && client.isBefore(ProtocolVersion.V2025_03_26)) {
      return text("Audio was left out, because MCP " + client.date() + " cannot carry it.");
    }
    return block;
  }

  private static Json text(String text) {
    return Json.object().with("type", "text").with("text", text);
  }
}
