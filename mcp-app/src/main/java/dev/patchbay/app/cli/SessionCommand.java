package dev.patchbay.app.cli;

import picocli.CommandLine.Command;

@Command(name = "session", hidden = true, description = "Not built yet.")
final class SessionCommand extends Subcommand {

  @Override
  public Integer call() {
    throw new UnsupportedOperationException("not built yet");
  }
}
