package dev.patchbay.app.cli;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.app.dial.HubLink;
import dev.patchbay.app.dial.HubLocator;
import dev.patchbay.app.dial.HubStarter;
import dev.patchbay.hub.HubServer;
import dev.patchbay.hub.control.Control;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;

@Command(
    name = "stop",
    description = "Stop the hub and all its servers. A client's next call starts them again.",
    footer = {"%nExample:", "  patchbay stop"})
final class StopCommand extends ReportingCommand {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @Override
  public Integer call() throws IOException, InterruptedException {
    long pid;
    try (HubLink link = new HubLocator(invocation()).find(Control.STOP, Json.object())) {
      pid = link == null ? 0 : link.reply().result().get("pid").number(0);
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (pid != 0 && HubStarter.isAlive(pid)) {
      if (System.nanoTime() - deadline >= 0) {
        throw new PatchbayException(
            "hub_not_responding",
            "the hub is still running",
            "kill process " + pid + ", then run \"patchbay stop\" again");
      }
      Thread.sleep(10);
    }
    HubServer.endLeftovers(invocation().folders());
    return report(
        Json.object().with("stopped", pid != 0),
        pid == 0 ? "The hub is not running." : "Stopped the hub and its servers.");
  }
}
