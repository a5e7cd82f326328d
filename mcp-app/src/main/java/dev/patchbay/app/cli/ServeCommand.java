package dev.patchbay.app.cli;

import dev.patchbay.app.dial.Outcome;
import dev.patchbay.app.serve.Serve;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import picocli.CommandLine.Command;

@Command(
    name = "serve",
    description =
        "Run the hub in the foreground until it is stopped. Clients otherwise start it on demand.",
    footer = {"%nExample:", "  patchbay serve"})
final class ServeCommand extends ReportingCommand {

  @Override
  public Integer call() throws IOException, InterruptedException {
    long pid = ProcessHandle.current().pid();
    Serve.run(
        invocation(),
        false,
        address -> report(Json.object().with("pid", pid).with("socket", address), ""));
    return Outcome.SUCCESS;
  }
}
