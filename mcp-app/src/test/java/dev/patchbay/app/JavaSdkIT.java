package dev.patchbay.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patchbay.app.rig.OnImage;
import dev.patchbay.app.rig.Sandbox;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.spec.McpSchema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The official Java SDK's client, against the npm reference servers. */
class JavaSdkIT extends OnImage {
  private static final Path SERVERS =
      Path.of("../interop/node_modules/@modelcontextprotocol").toAbsolutePath().normalize();

  @BeforeEach
  void addTheReferenceServers() throws Exception {
    assumeTrue(
        Files.isDirectory(SERVERS) || System.getenv("CI") != null, "needs \"npm ci\" in interop/");
    box.env.put("PATH", System.getenv("PATH"));
    box.ok("add", "everything", "--", "node", script("everything"));
    box.ok("add", "files", "--", "node", script("filesystem"), box.folder("files").toString());
    box.ok(
        "add",
        "memory",
        "--env",
        "MEMORY_FILE_PATH=" + box.root.resolve("graph"),
        "--",
        "node",
        script("memory"));
  }

  private static String script(String server) {
    return SERVERS.resolve("server-" + server + "/dist/index.js").toString();
  }

  private McpSyncClient connect(String... options) {
    // The SDK passes on this process's whole environment, which could lead to the real home.
    List<String> args = new ArrayList<>(List.of("-i"));
    box.env.forEach((name, value) -> args.add(name + "=" + value));
    args.addAll(List.of(Sandbox.LAUNCHER.toString(), "connect"));
    Collections.addAll(args, options);
    McpSyncClient client =
        io.modelcontextprotocol.client.McpClient.sync(
                new StdioClientTransport(
                    ServerParameters.builder("env").args(args).build(),
                    McpJsonDefaults.getMapper()))
            .requestTimeout(Duration.ofSeconds(90))
            .initializationTimeout(Duration.ofSeconds(90))
            .build();
    client.initialize();
    return client;
  }

  private static String call(McpSyncClient client, String tool, Map<String, Object> args) {
    McpSchema.CallToolResult result =
        client.callTool(McpSchema.CallToolRequest.builder(tool).arguments(args).build());
    assertThat(result.isError()).as("%s", result).isNotEqualTo(true);
    return ((McpSchema.TextContent) result.content().getFirst()).text();
  }

  @Test
  void allThreeServersWorkThroughOneConnection() throws Exception {
    try (McpSyncClient client = connect()) {
      assertThat(call(client, "everything__get-sum", Map.of("a", 2, "b", 40))).contains("42");
      Path note = box.folder("files").resolve("note.txt");
      call(client, "files__write_file", Map.of("path", note.toString(), "content", "héllo"));
      assertThat(Files.readString(note)).isEqualTo("héllo");
      call(
          client,
          "memory__create_entities",
          Map.of(
              "entities",
              List.of(
                  Map.of(
                      "name", "Ada", "entityType", "person", "observations", List.of("counts")))));
      assertThat(call(client, "memory__search_nodes", Map.of("query", "counts"))).contains("Ada");

      assertThat(client.listTools().tools())
          .map(McpSchema.Tool::name)
          .contains("everything__echo", "files__read_text_file", "memory__read_graph");
      assertThat(client.listPrompts().prompts())
          .map(McpSchema.Prompt::name)
          .contains("everything__simple-prompt");
      assertThat(client.readResource(client.listResources().resources().getFirst()).contents())
          .isNotEmpty();
    }
  }

  @Test
  void oneServerKeepsItsOwnNames() {
    try (McpSyncClient client = connect("--server", "everything")) {
      assertThat(client.getServerInfo().name()).isEqualTo("mcp-servers/everything");
      assertThat(call(client, "echo", Map.of("message", "hi"))).isEqualTo("Echo: hi");
    }
  }
}
