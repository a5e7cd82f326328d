package dev.patchbay.app.cli;

import dev.patchbay.app.dial.HubLink;
import dev.patchbay.hub.control.Control;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "restart",
    description = "Restart a server now, and list its tools afresh. Its calls in flight fail.",
    footer = {"%nExample:", "  patchbay restart memory"})
final class RestartCommand extends ClientCommand {

  @Parameters(paramLabel = "NAME", description = "The server.")
  String name = "";

  @Override
  public Integer call() throws IOException {
    try (HubLink link = open(Control.RESTART, name)) {
      return report(link.reply().result(), "Restarted " + name + ".");
    }
  }
}
