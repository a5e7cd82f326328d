package dev.patchbay.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patchbay.api.Variables;
import dev.patchbay.app.rig.Await;
import dev.patchbay.app.rig.Client;
import dev.patchbay.app.rig.OnImage;
import dev.patchbay.app.rig.Sandbox;
import dev.patchbay.hub.control.Control;
import dev.patchbay.hub.control.HubFiles;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.persist.files.StateFile;
import dev.patchbay.protocol.json.Json;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RecoveryIT extends OnImage {

  @Test
  void aClientOutlivesItsServerAndThenItsHubAndNothingRunsTwice() throws Exception {
    box.addFixture("f", "stubborn");
    Client client = box.connect().initialize();
    long first = client.pidOf("f");
    Json call = client.beginCall("f__hold", "{}");
    Await.until("the call is in flight", () -> box.callsOf("f", "hold") == 1);

    Await.killed(first);
    assertThat(Client.errorOf(client.response(call))).contains("killed by signal 9");
    long second = client.pidOf("f");
    call = client.beginCall("f__hold", "{}");
    Await.until("the call is in flight", () -> box.callsOf("f", "hold") == 2);

    Await.killed(box.hubPid());
    assertThat(Client.errorOf(client.response(call))).contains("connection to the hub ended");
    assertThat(Await.isAlive(second)).as("the orphan, before the next hub").isTrue();
    long third = client.pidOf("f");

    assertThat(Await.isAlive(second)).isFalse();
    assertThat(box.callsOf("f", "hold")).isEqualTo(2);
    long hub = box.hubPid();
    box.ok("stop");
    assertThat(List.of(third, hub)).noneMatch(Await::isAlive);
    assertThat(box.status().get("running").isTrue())
        .as("a connected relay does not undo stop")
        .isFalse();
  }

  @Test
  void theHandshakeSubscriptionsAndLogLevelAreRestoredWithNoWordFromTheClient() throws Exception {
    box.addFixture("f");
    Client client = box.connect().initialize(Client.ASKABLE);
    client.result("logging/setLevel", json("{'level':'warning'}"));
    client.result("resources/subscribe", json("{'uri':'note://common'}"));
    client.beginCall("f__ask", json("{'method':'sampling/createMessage'}"));
    Json question = client.next("sampling/createMessage");

    Await.killed(box.hubPid());

    assertThat(client.next("notifications/cancelled").get("params").get("requestId"))
        .isEqualTo(question.get("id"));
    Await.until(
        "the new process is subscribed", () -> box.journal("f", "resources/subscribe").size() == 2);
    assertThat(box.journal("f", "logging/setLevel"))
        .map(m -> m.get("params").get("level").text())
        .containsExactly("warning", "warning");
    Json call = client.beginCall("f__ask", json("{'method':'sampling/createMessage'}"));
    Json fresh = client.next("sampling/createMessage");
    client.reply(question, json("{'model':'stale'}"));
    client.reply(fresh, json("{'model':'fresh'}"));
    assertThat(client.response(call).toString()).contains("fresh");
  }

  @Test
  void stopEndsWhatAKilledHubLeftButNoStrangerWithARecordedPid() throws Exception {
    box.addFixture("f", "stubborn");
    Client client = box.connect().initialize();
    long orphan = client.pidOf("f");
    client.close();
    Await.killed(box.hubPid());
    Process stranger = box.start(new ProcessBuilder("sleep", "300"));
    StateFile ledger = HubFiles.of(Folders.resolve(new Variables(box.env))).processes();
    List<Json> trees = new ArrayList<>(ledger.read().get("trees").elements());
    trees.add(
        Json.parse(
            json("{'leader':{'pid':%d,'started':1},'mark':'x','members':[]}", stranger.pid())));
    ledger.write(ledger.read().with("trees", Json.array(trees)));

    box.ok("stop");

    assertThat(Await.isAlive(orphan)).isFalse();
    assertThat(stranger.isAlive()).isTrue();
  }

  @Test
  void theHubOutlivesTheProcessGroupAndTheTreeOfTheClientThatStartedIt() throws Exception {
    assumeTrue(Files.exists(Path.of("/usr/bin/setsid")), "needs Linux");
    ProcessBuilder inOwnGroup = box.command("connect");
    inOwnGroup.command().addFirst("/usr/bin/setsid");
    Process relay = box.connect(inOwnGroup).initialize().relay();
    long hub = box.hubPid();
    assertThat(relay.descendants()).isEmpty();

    box.run(new ProcessBuilder("/bin/sh", "-c", "kill -9 -" + relay.pid()));

    Await.gone(relay.pid());
    assertThat(box.hubPid()).isEqualTo(hub);
  }

  @Test
  void theHubBindsAgainWhenItsSocketDirectoryIsDeleted() throws Exception {
    Client client = box.connect().initialize();
    long hub = box.hubPid();
    Path socket = Path.of(box.status().get("socket").text());
    Files.move(socket.getParent(), box.root.resolve("thrown-away"));

    box.connect().initialize();
    assertThat(box.hubPid()).isEqualTo(hub);
    assertThat(client.unread()).isEmpty();
    box.ok("stop");
    assertThat(socket).doesNotExist();
  }

  @Test
  void aRelayAnswersWhatWasPipedInAndThenEnds() throws Exception {
    Path input =
        Files.writeString(box.root.resolve("in"), json("{'jsonrpc':'2.0','id':1,'method':'ping'}"));
    Sandbox.Run run = box.run(box.command("connect").redirectInput(input.toFile()));
    assertThat(run)
        .isEqualTo(new Sandbox.Run(0, json("{'jsonrpc':'2.0','id':1,'result':{}}\n"), ""));
  }

  @Test
  void aRelayEndsWithItsClientThoughThePipeStaysOpen() throws Exception {
    ProcessBuilder viaShell = box.command("connect");
    viaShell.command().addAll(0, List.of("/bin/sh", "-c", "sleep 300 | \"$@\"; :", "sh"));
    Process shell = box.start(viaShell);
    Await.until("it is connected", () -> box.status().get("clients").elements().size() == 1);
    long relay = box.status().get("clients").elements().getFirst().get("pid").number(0);
    List<ProcessHandle> children = shell.children().toList();

    shell.toHandle().destroyForcibly();

    Await.gone(relay);
    children.forEach(ProcessHandle::destroyForcibly);
  }

  @Test
  void onlyANewerRelayReplacesTheHubAndOnlyAfterItsCalls() throws Exception {
    box.addFixture("f");
    Client client = box.connect().initialize();
    Json call = client.beginCall("f__hold", "{}");
    Await.until("the call is in flight", () -> box.callsOf("f", "hold") == 1);
    long old = box.hubPid();
    Path used = box.root.resolve("newer-launcher-ran");
    Path newer =
        Files.writeString(
            box.root.resolve("newer"),
            "#!/bin/sh\n: >" + used + "\nexec '" + Sandbox.LAUNCHER + "' \"$@\"\n");
    assertThat(newer.toFile().setExecutable(true)).isTrue();

    attachAs("0.0.1", Sandbox.LAUNCHER);
    attachAs("99.0.0", newer);
    assertThat(box.hubPid()).isEqualTo(old);
    client.call("f__release", "{}");
    Client.resultOf(client.response(call));
    Await.gone(old);

    client.pidOf("f");
    assertThat(used).exists();
    long next = box.hubPid();
    attachAs("0.0.1", Sandbox.LAUNCHER);
    client.pidOf("f");
    assertThat(box.hubPid()).isEqualTo(next);
  }

  private void attachAs(String version, Path launcher) throws Exception {
    try (SocketChannel socket =
        SocketChannel.open(UnixDomainSocketAddress.of(box.status().get("socket").text()))) {
      new Client(null, Channels.newInputStream(socket), Channels.newOutputStream(socket))
          .result(Control.ATTACH, json("{'version':'%s','launcher':'%s'}", version, launcher));
    }
  }

  @Test
  void aSecondHomeIsNeverServedByTheFirstOnesHub() throws Exception {
    box.connect().initialize();
    ProcessBuilder other = box.command("tools");
    other.environment().put("HOME", box.folder("other-home").toString());
    Sandbox.Run run = box.run(other);
    assertThat(run.exit()).isOne();
    assertThat(run.err()).contains("another process is listening", "PATCHBAY_SOCKET_DIR");
  }
}
