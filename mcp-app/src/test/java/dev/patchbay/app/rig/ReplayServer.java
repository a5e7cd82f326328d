package dev.patchbay.app.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.ToolResults;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A server that lists the tools in a file, and answers any call with its parameters. */
public final class ReplayServer {
  public static final String INSTRUCTIONS = "These tools only repeat what they are sent.";

  private ReplayServer() {}

  /** Its registry entry. */
  public static Json entry(Path tools) {
    return Sandbox.program(ReplayServer.class, List.of(tools.toAbsolutePath().toString()));
  }

  /** The array in a file, without its indentation, as a server would send it. */
  public static Json read(Path tools) throws IOException {
    return compact(Json.parse(Files.readString(tools).replace('\n', ' ')));
  }

  private static Json compact(Json value) {
    Map<String, Json> fields = value.fields();
    fields.replaceAll((name, field) -> compact(field));
    return switch (value.kind()) {
      case OBJECT -> Json.objectOf(fields);
      case ARRAY -> Json.array(value.elements().stream().map(ReplayServer::compact).toList());
      default -> value;
    };
  }

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Json request = Json.parse(line);
      if (!request.has("id")) {
        continue;
      }
      Json answer = Json.object().with("jsonrpc", "2.0").with("id", request.get("id"));
      System.out.println(
          switch (request.get("method").text("")) {
            case "initialize" -> answer.with("result", handshake());
            case "tools/list" ->
                answer.with("result", Json.object().with("tools", read(Path.of(args[0]))));
            case "tools/call" ->
                answer.with("result", ToolResults.text(request.get("params").toString()));
            default ->
                answer.with("error", Json.object().with("code", -32601).with("message", "Unknown"));
          });
    }
  }

  private static Json handshake() {
    return Json.object()
        .with("protocolVersion", "2025-06-18")
        .with("capabilities", Json.object().with("tools", Json.object()))
        .with("serverInfo", Json.object().with("name", "replay").with("version", "1"))
        .with("instructions", INSTRUCTIONS);
  }
}
