package dev.patchbay.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patchbay.app.rig.Await;
import dev.patchbay.app.rig.Client;
import dev.patchbay.app.rig.OnImage;
import dev.patchbay.protocol.json.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MisbehavingServersIT extends OnImage {

  @Test
  void bannersGoToTheLogAndNotToTheClient() throws Exception {
    box.addFixture("f", "banner");
    Client client = box.connect("--server", "f").initialize();
    assertThat(client.toolNames()).contains("echo");
    assertThat(client.unread()).isEmpty();
    assertThat(box.ok("logs", "f").out()).contains("Fixture 1.0 is ready", "loading...");
  }

  @Test
  void aFloodOnStderrIsDrainedIntoARotatedPrivateLog() throws Exception {
    box.addFixture("f");
    Client client = box.connect().initialize();
    client.call("f__shout", json("{'s':'%s','n':200000}", "y".repeat(100)));
    client.call("f__shout", json("{'s':'the end','n':1}"));
    Await.until(
        "the last line is logged", () -> box.ok("logs", "f", "-n", "1").out().contains("the end"));
    try (Stream<Path> files = Files.list(box.state.resolve("logs/servers"))) {
      assertThat(files.toList())
          .hasSize(2)
          .allSatisfy(
              file -> {
                assertThat(Files.size(file)).isLessThanOrEqualTo(4 << 20);
                assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
              });
    }
  }

  @Test
  void callsGoOnWhenLogsCannotBeWrittenAndStatusCountsTheLoss() throws Exception {
    box.addFixture("f");
    Files.createDirectories(box.state);
    Files.createFile(box.state.resolve("logs"));
    Files.createFile(box.state.resolve("catalog"));
    Client client = box.connect().initialize();
    client.call("f__shout", json("{'s':'lost','n':50}"));
    assertThat(client.toolNames()).contains("f__echo");
    Await.until("the lines are counted", () -> box.status().get("droppedLogLines").number(0) >= 50);
  }

  @Test
  void aStartFailureReachesTheClientAndStatusWithItsLastWordsButNotItsSecrets() throws Exception {
    box.register(
        "bad",
        Json.parse(
            json(
                "{'command':'sh','args':['-c','echo bad key $API_KEY >&2; exit 3'],'env':{'API_KEY':'hunter2-secret'}}")));
    String[] expected = {"server \"bad\" did not start", "status 3", "bad key ***"};

    assertThat(box.connect().initialize().failure("bad__x", "{}"))
        .contains(expected)
        .contains("patchbay logs bad");
    assertThat(
            Client.errorOf(
                box.connect("--server", "bad")
                    .request("initialize", Client.hello("2025-11-25", "{}"))))
        .contains(expected);
    assertThat(box.statusOf("bad").get("state").text()).isEqualTo("failed");
    assertThat(box.ok("status").out()).contains(expected);
    assertThat(box.ok("logs", "bad").out() + box.ok("logs").out())
        .contains("bad key")
        .doesNotContain("hunter2");
  }

  @Test
  void aServerThatNeverAnswersIsGivenUpAndEnded() throws Exception {
    box.register("f", box.fixture("f", "silent", "stubborn").with("startTimeoutSeconds", 2));
    assertThat(box.connect().initialize().failure("f__echo", "{}"))
        .contains("no answer in 2 s", "startTimeoutSeconds");
    Await.until("it is ended", () -> box.processes().size() == 2);
  }

  @Test
  void aCrashFailsTheCallWithItsCauseAndTheCallIsNotRepeated() throws Exception {
    box.addFixture("f");
    Client client = box.connect().initialize();
    assertThat(client.failure("f__crash", "{}")).contains("status 7", "out of cheese");
    client.pidOf("f");
    assertThat(box.callsOf("f", "crash")).isOne();
    assertThat(box.journal("f", "started")).hasSize(2);
  }

  @Test
  void aCrashIsNoticedThoughAGrandchildHoldsTheOutputOpen() throws Exception {
    box.addFixture("f");
    Client client = box.connect().initialize();
    List<Long> grandchildren = spawn(client, "env -i sleep 300");
    assertThat(client.failure("f__crash", "{}")).contains("status 7");
    Await.gone(grandchildren.getFirst());
  }

  @Test
  void stopEndsAServerThatIgnoresSigtermAndAllItsDescendants() throws Exception {
    assumeTrue(Files.exists(Path.of("/usr/bin/setsid")), "needs Linux");
    box.addFixture("f", "stubborn");
    Client client = box.connect().initialize();
    List<Long> pids =
        new ArrayList<>(
            spawn(
                client,
                "sleep 300",
                "env -i sleep 300",
                "setsid sleep 300",
                "(trap '' TERM; exec sleep 300)"));
    pids.add(client.pidOf("f"));
    assertThat(pids).hasSize(5).allMatch(Await::isAlive);
    box.ok("stop");
    assertThat(pids).noneMatch(Await::isAlive);
  }

  @Test
  void aServerThatSignalsItsOwnGroupDoesNotTakeTheHubWithIt() throws Exception {
    assumeTrue(Files.exists(Path.of("/usr/bin/setsid")), "needs Linux");
    box.addFixture("f");
    Client client = box.connect().initialize();
    long hub = box.hubPid();
    assertThat(client.failure("f__shell", json("{'s':'kill -9 0'}"))).contains("signal 9");
    assertThat(box.hubPid()).isEqualTo(hub);
  }

  /** Has the server start orphans, whose parent shell exits at once. */
  private List<Long> spawn(Client client, String... commands) throws Exception {
    Path pids = box.root.resolve("pids");
    for (String command : commands) {
      client.call(
          "f__shell", Json.object().with("s", command + " & echo $! >> " + pids).toString());
    }
    return Files.readAllLines(pids).stream().map(Long::valueOf).toList();
  }
}
