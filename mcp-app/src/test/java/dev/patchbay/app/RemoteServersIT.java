package dev.patchbay.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patchbay.app.rig.Await;
import dev.patchbay.app.rig.Client;
import dev.patchbay.app.rig.OnImage;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.testkit.rig.LoopbackSshd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RemoteServersIT extends OnImage {
  private LoopbackSshd sshd;
  private Client client;

  @BeforeEach
  void addEnvironment() throws Exception {
    sshd = LoopbackSshd.start(box.folder("sshd"));
    String address = sshd.address().toString().replaceFirst("\\?.*", "");
    box.ok("env", "add", "far", address, "--ssh-config", sshd.config().toString());
  }

  @AfterEach
  void stop() throws Exception {
    if (client != null) {
      client.relay().destroyForcibly().waitFor();
    }
    if (sshd != null) {
      box.run("stop");
      // The far side clears up a moment after its link has gone.
      Await.until("nothing runs there", () -> box.processes().isEmpty());
      sshd.close();
    }
  }

  @Test
  void runsThereWithItsOwnVariablesAndComesBackAfterALostLink() throws Exception {
    box.env.putAll(
        Map.of("TOKEN", "s3cret-value", "DISPLAY", ":7", "PATH", "/only/here:/usr/bin:/bin"));
    Json fixture = box.fixture("db");
    Files.createSymbolicLink(sshd.home().resolve("java"), Path.of(fixture.get("command").text("")));
    List<String> add =
        new ArrayList<>(List.of("add", "db", "--on", "far", "--env", "TOKEN", "--", "./java"));
    fixture.get("args").elements().forEach(arg -> add.add(arg.text("")));
    box.ok(add.toArray(String[]::new));
    client = box.connect("--server", "db").withRoots(box.project).initialize("{\"roots\":{}}");

    Json self = client.call("whoami", "{}");
    assertThat(self.get("cwd").text()).isEqualTo(sshd.home().toString());
    assertThat(self.get("env").get("TOKEN").text()).isEqualTo("s3cret-value");
    assertThat(self.get("env").toString())
        .doesNotContain("/only/here", "DISPLAY", box.home.toString());
    assertThat(self.get("hello").toString()).contains("capabilities").doesNotContain("roots");
    assertThat(client.call("ask", json("{'method':'roots/list'}")).toString())
        .contains(json("'roots':[]"));
    client.call("shout", json("{'s':'said s3cret-value'}"));
    Await.until("its log", () -> box.ok("logs", "db").out().contains("said ***"));

    Json held = client.beginCall("hold", "{}");
    Await.until("the call is there", () -> box.callsOf("db", "hold") == 1);
    sshd.dropLinks();

    assertThat(Client.errorOf(client.response(held)))
        .contains("its link to environment \"far\" was lost");
    Await.gone(self.get("pid").number(0));
    long second = client.call("whoami", "{}").get("pid").number(0);
    assertThat(box.callsOf("db", "hold")).isOne();

    box.ok("env", "remove", "far", "--force");
    assertThat(client.failure("whoami", "{}")).contains("there is no environment named \"far\"");
    Await.gone(second);
  }

  @Test
  void endsAStubbornServerThereWhenTheHubIsKilled() throws Exception {
    box.register("db", box.fixture("db").with("on", "far"));
    client = box.connect().initialize();
    long server = client.pidOf("db");
    Path pidFile = box.root.resolve("pid");
    client.call(
        "db__shell",
        json("{'s':'nohup setsid sleep 300 >/dev/null 2>&1 & echo $! > %s'}", pidFile));
    long ssh = box.statusOf("db").get("pids").elements().getFirst().number(0);
    assertThat(ProcessHandle.of(ssh).orElseThrow().info().command().orElseThrow()).endsWith("/ssh");

    Await.killed(box.hubPid());

    for (long pid : List.of(ssh, server, Long.parseLong(Files.readString(pidFile).strip()))) {
      Await.gone(pid);
    }
  }

  @Test
  void saysWhatIsMissingThere() throws Exception {
    box.ok("add", "typo", "--on", "far", "--", "no-such-program");
    box.ok("add", "files", "--on", "far", "--", "ls", "${project}");

    assertThat(box.run("call", "typo", "x").err())
        .contains("no-such-program is not on the PATH in environment \"far\"");
    assertThat(box.run("call", "files", "x").err())
        .contains("${project}, which means nothing in environment \"far\"");
    assertThat(box.run("add", "x", "--on", "fra", "--", "ls").err())
        .contains("did you mean \"far\"");
    assertThat(box.run("env", "remove", "far").err()).contains("the server files, the server typo");
    assertThat(box.ok("env", "check", "far", "--json").json().get("home").text())
        .isEqualTo(sshd.home().toString());
    sshd.refuse(true);
    assertThat(box.run("env", "check", "far").err())
        .contains("environment \"far\" cannot be reached");
  }

  @Test
  void installsAPluginThatLiesThere() throws Exception {
    Path manifest =
        Files.createDirectories(sshd.home().resolve("p/.codex-plugin")).resolve("plugin.json");
    Files.writeString(manifest, json("{'name':'tools','mcpServers':{'db':{'command':'one'}}}"));

    assertThat(box.ok("plugin", "add", "p", "--on", "far", "--yes").out())
        .contains("It will run, as you, on far", "server db");
    Files.writeString(manifest, json("{'name':'tools','mcpServers':{'db':{'command':'two'}}}"));
    assertThat(box.ok("plugin", "list", "--check").out())
        .contains("changed", "far:" + sshd.home() + "/p");
  }
}
