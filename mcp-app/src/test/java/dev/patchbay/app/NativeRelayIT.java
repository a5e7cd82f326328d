package dev.patchbay.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patchbay.app.rig.Await;
import dev.patchbay.app.rig.Client;
import dev.patchbay.app.rig.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NativeRelayIT extends RelayContract {

  private static final Path RELAY = Sandbox.IMAGE.resolve("lib/relay");

  @BeforeEach
  void needIt() {
    assumeTrue(Files.exists(RELAY) || "true".equals(System.getenv("CI")), "needs a C compiler");
  }

  @Test
  void servesTheUsualOptionsAndLeavesTheOthersToJava() throws Exception {
    box.addFixture("f");
    box.env.put("ODD", "quote \" backslash \\ tab \t é");
    String project = box.folder("a \"quoted\" folder").toString();

    assertThat(programOf(box.connect("--server", "f", "--project", project))).isEqualTo(RELAY);
    assertThat(box.status().get("clients").elements().getFirst().get("project").text())
        .isEqualTo(project);
    assertThat(programOf(box.connect("--project", "."))).hasFileName("java");
    assertThat(box.run("connect", "--tools", "some").exit()).isEqualTo(2);
    assertThat(box.run("connect", "--server", "g").err()).contains("\"g\"");
  }

  private static Path programOf(Client client) throws Exception {
    return Path.of(client.initialize().relay().info().command().orElseThrow());
  }

  @Test
  void staysWithinItsMemoryWhateverAClientSends() throws Exception {
    Path built = box.folder("sanitized");
    ProcessBuilder compiler = new ProcessBuilder("src/main/c/compile", built.toString());
    compiler.environment().put("CFLAGS", "-O1 -fsanitize=address,undefined -fno-sanitize-recover");
    assertThat(box.run(compiler)).isEqualTo(new Sandbox.Run(0, "", ""));
    ProcessBuilder sanitized = box.command("0", "connect");
    try (Stream<Path> files = Files.walk(built)) {
      sanitized
          .command()
          .addFirst(files.filter(Files::isRegularFile).findFirst().orElseThrow().toString());
    }
    Client client = box.connect(sanitized).initialize();
    Random random = new Random(1);

    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < 500; i++) {
        client.send(mangled(random));
      }
      client.result("ping", json("{'pad':'%s'}", "x".repeat(1 << 20)));
      Await.killed(box.hubPid());
      Await.until("a hub is back", () -> client.request("ping", "{}").has("result"));
    }

    assertThat(box.root.resolve("relays.err")).isEmptyFile();
  }

  private static String mangled(Random random) {
    List<String> pieces =
        List.of(
            "{",
            "}",
            "[",
            "]",
            ",",
            ":",
            "\"",
            "\\",
            "\\u00",
            "\0",
            "\uFEFF",
            "\"id\"",
            "7",
            "\"result\":");
    StringBuilder line =
        new StringBuilder(
            json(
                "[{'id':'x','method':'notifications/cancelled','params':{'requestId':['\\\\']}}]"));
    for (int edits = random.nextInt(6); edits > 0; edits--) {
      int at = random.nextInt(line.length());
      line.replace(at, at + random.nextInt(9), pieces.get(random.nextInt(pieces.size())));
    }
    return line.substring(random.nextInt(2), 1 + random.nextInt(line.length()));
  }
}
