package dev.patchbay.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patchbay.persist.files.PrivateFiles;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The main paths on a Windows image. The other tests of the image need a POSIX shell. */
@EnabledOnOs(OS.WINDOWS)
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WindowsImageIT {
  private static final Path EXE = Path.of("target/image/bin/patchbay.exe").toAbsolutePath();

  @TempDir Path scratch;
  private Path home;
  private Path project;

  /** Keeps a batch file running, as a server's helper would that ignores the end of its input. */
  static final class Linger {
    private Linger() {}

    public static void main(String[] args) throws InterruptedException {
      Thread.sleep(Duration.ofMinutes(6));
    }
  }

  @BeforeEach
  void makeAHome() throws IOException {
    home = Files.createDirectory(scratch.resolve("Zoë Lee"));
    project = Files.createDirectory(scratch.resolve("project"));
    Path tools = Files.createDirectory(scratch.resolve("tools"));
    Files.writeString(tools.resolve("counter"), "#!/bin/sh\n");
    Files.writeString(
        tools.resolve("counter.cmd"),
        "@ECHO off\r\n\"%s\" %%*\r\n\"%s\" -cp \"%s\" %s\r\n"
            .formatted(
                EXE,
                EXE.resolveSibling("java.exe"),
                Path.of("target/test-classes").toAbsolutePath(),
                Linger.class.getName()));
  }

  @AfterEach
  void stopTheHub() throws Exception {
    run("stop");
  }

  private Process start(String... args) throws IOException {
    List<String> command = new ArrayList<>(List.of(args));
    command.addFirst(EXE.toString());
    ProcessBuilder builder = new ProcessBuilder(command).directory(project.toFile());
    builder.environment().clear();
    builder.environment().put("USERPROFILE", home.toString());
    builder.environment().put("TEMP", scratch.toString());
    builder.environment().put("Path", scratch.resolve("tools").toString());
    builder.environment().put("PATCHBAY_SOCKET_DIR", scratch.toString());
    return builder.start();
  }

  private String run(String... args) throws Exception {
    Process process = start(args);
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    String errors = String.join("\n", process.errorReader(UTF_8).lines().toList());
    assertThat(process.waitFor()).as(output + errors).isZero();
    return output;
  }

  private Json json(String... args) throws Exception {
    return Json.parse(run(args));
  }

  private long count() throws Exception {
    return json("call", "c", "count", "--json").get("structuredContent").get("count").number(0);
  }

  private static ProcessHandle process(Json pid) {
    return ProcessHandle.of(pid.number(0)).orElseThrow();
  }

  private static ProcessHandle serverOf(Json status) {
    return process(status.get("servers").elements().getFirst().get("pids").elements().getFirst());
  }

  @Test
  void runsTheDemo() throws Exception {
    assertThat(run("demo")).contains("Two clients shared one server process");
  }

  @Test
  void keepsArgumentsAsTypedInAPrivateRegistry() throws Exception {
    Files.createFile(project.resolve("a.txt"));
    run("add", "c", "--", "counter", "*.txt", "ж 中", "", "%PATH%", "@a.txt", "b c\\");
    Path registry = home.resolve("AppData/Roaming/patchbay/mcp_servers.json");
    Json args = Json.parse(Files.readAllBytes(registry)).get("servers").get("c").get("args");
    assertThat(args.elements().stream().map(word -> word.text("?")))
        .containsExactly("*.txt", "ж 中", "", "%PATH%", "@a.txt", "b c\\");
    assertThat(PrivateFiles.isPrivate(registry)).isTrue();
  }

  @Test
  void sharesAShimsServerAndOutlivesTheClientThatStartedIt() throws Exception {
    run("add", "c", "--", "counter", "example-server");
    Process relay = start("connect");
    try (Writer input = relay.outputWriter(UTF_8)) {
      input.write(
          """
          {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
          {"jsonrpc":"2.0","method":"notifications/initialized"}
          {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"c__count","arguments":{"by":41}}}
          """);
      input.flush();
      assertThat(
              relay
                  .inputReader(UTF_8)
                  .lines()
                  .filter(line -> line.contains("\"id\":2"))
                  .findFirst())
          .hasValueSatisfying(answer -> assertThat(answer).contains("\"count\":41"));
      relay.descendants().forEach(ProcessHandle::destroyForcibly);
      relay.destroyForcibly().waitFor();
    }
    assertThat(count()).isEqualTo(42);

    Json status = json("status", "--json");
    assertThat(status.get("socket").text()).startsWith("\\\\.\\pipe\\patchbay-");
    assertThat(home.resolve("AppData/Local/patchbay/logs/hub.log")).exists();
    ProcessHandle shim = serverOf(status);
    run("stop");
    assertThat(shim.onExit()).succeedsWithin(Duration.ofSeconds(30));
    assertThat(json("status", "--json").get("running")).hasToString("false");
  }

  @Test
  void leavesNoServerBehindAKilledHub() throws Exception {
    run("add", "c", "--", "counter", "example-server");
    assertThat(count()).isOne();
    Json status = json("status", "--json");
    ProcessHandle shim = serverOf(status);
    process(status.get("pid")).destroyForcibly();
    assertThat(shim.onExit()).succeedsWithin(Duration.ofSeconds(30));
    assertThat(count()).isOne();
  }

  @Test
  void findsAPluginsSkillOnADrive() throws Exception {
    Path plugin = project.resolve("tidy");
    Files.createDirectories(plugin.resolve(".claude-plugin"));
    Files.writeString(plugin.resolve(".claude-plugin/plugin.json"), "{\"name\": \"tidy\"}");
    Path skill = Files.createDirectories(plugin.resolve("skills/sweep")).resolve("SKILL.md");
    Files.writeString(skill, "---\r\ndescription: Sweeps.\r\n---\r\nSweep.\r\n");
    assertThat(json("plugin", "inspect", ".\\tidy", "--json").get("skills").toString())
        .contains("sweep");
    assertThat(json("plugin", "owner", skill.toString(), "--json").get("owner").text())
        .isEqualTo("plugin");
    run("plugin", "add", plugin.toString(), "--yes");
    assertThat(run("plugin", "list")).contains("tidy");
  }
}
