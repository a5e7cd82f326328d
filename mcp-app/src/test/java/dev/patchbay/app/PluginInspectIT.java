package dev.patchbay.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patchbay.app.rig.OnImage;
import dev.patchbay.app.rig.Sandbox;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.testkit.rig.LoopbackSshd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class PluginInspectIT extends OnImage {
  private void write(String path, String text) throws IOException {
    Path file = box.project.resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  @Test
  void showsWhatAPluginShipsAndWhoOwnsAPath() throws Exception {
    write("p/.claude-plugin/plugin.json", json("{'name': 'tools'}"));
    write("p/.mcp.json", json("{'db': {'command': '${CLAUDE_PLUGIN_ROOT}/db'}}"));
    write("p/skills/review/SKILL.md", "---\ndescription: >\n  Review: code\n---\nText");
    write(
        "p/hooks/hooks.json",
        json("{'hooks': {'PreToolUse': [{'hooks': [{'command': 'guard'}]}]}}"));
    write("p/agents/a.md", "");
    String root = box.project.toRealPath().resolve("p").toString();

    Json shown = box.ok("plugin", "inspect", "p", "--json").json();
    assertThat(shown.get("name").text()).isEqualTo("tools");
    assertThat(shown.get("manifest").text()).isEqualTo(root + "/.claude-plugin/plugin.json");
    assertThat(shown.get("servers").get("db").get("command").text()).isEqualTo(root + "/db");
    assertThat(shown.get("skills").elements().getFirst().get("description").text())
        .isEqualTo("Review: code");
    assertThat(shown.get("hooks").elements().getFirst().get("command").text()).isEqualTo("guard");
    assertThat(box.ok("plugin", "inspect", "p").out()).contains("NOT RUN", "subagents");

    Json owner = box.ok("plugin", "owner", "p/skills/review", "--json").json();
    assertThat(List.of(owner.get("owner").text(), owner.get("root").text()))
        .containsExactly("plugin", root);
    assertThat(box.ok("plugin", "owner", ".", "--json").json().get("owner").text())
        .isEqualTo("standalone");
  }

  @Test
  void aFolderWithNoManifestIsNoErrorButABrokenManifestIs() throws Exception {
    assertThat(box.ok("plugin", "inspect", ".", "--json").json().get("manifest"))
        .isEqualTo(Json.NULL);
    write(".codex-plugin/plugin.json", "{\n  nope");
    Sandbox.Run run = box.run("plugin", "inspect", ".", "--json");
    assertThat(run.exit()).isEqualTo(1);
    assertThat(run.json().get("error").get("code").text()).isEqualTo("manifest_unparsable");
    assertThat(run.json().get("error").get("message").text()).contains("line 2");
  }

  @Test
  void onAnotherMachineARelativePathCountsFromItsHome() throws Exception {
    try (LoopbackSshd sshd = LoopbackSshd.start(box.folder("sshd"))) {
      Path marker = Files.createDirectories(sshd.home().resolve("p/.cursor-plugin"));
      Files.writeString(marker.resolve("plugin.json"), json("{'name': 'far'}"));
      box.ok("env", "add", "box", sshd.address().toString());
      assertThat(
              box.ok("plugin", "inspect", "p", "--on", "box", "--json").json().get("name").text())
          .isEqualTo("far");
      assertThat(box.ok("plugin", "owner", "~/p/.cursor-plugin", "--on", "box").out())
          .contains("part of the plugin at " + marker.getParent().toRealPath());
    }
  }
}
