package example.embeddedhub;

import dev.patchbay.hub.embedded.EmbeddedHub;
import dev.patchbay.hub.embedded.HubClient;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** Has two clients call a tool of one shared server. The arguments are TOOL COMMAND [ARG...]. */
public final class Embedded {
  private Embedded() {}

  public static void main(String[] args) throws IOException {
    if (args.length < 2) {
      throw new IllegalArgumentException("give a tool's name, then its server's command");
    }
    List<String> arguments = List.of(args).subList(2, args.length);
    Json server = Json.object().with("command", args[1]).with("args", Json.strings(arguments));

    try (EmbeddedHub hub = EmbeddedHub.start(Files.createTempDirectory("hub"));
        HubClient first = hub.connect();
        HubClient second = hub.connect()) {
      hub.registry().add("demo", server, /* replace= */ false);

      for (HubClient client : List.of(first, second)) {
        Json result = client.call("demo__" + args[0], Json.object());
        System.out.println(result.get("content").elements().getFirst().get("text").text());
      }
      first.tools().forEach(tool -> System.out.println("tool " + tool.get("name").text()));
    } // The server has ended by now.
    System.out.println("processes left: " + ProcessHandle.current().descendants().count());
  }
}
