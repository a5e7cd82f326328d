package dev.patchbay.app.cli;

import picocli.CommandLine.Command;

@Command(name = "sessions", hidden = true, description = "Not built yet.")
final class SessionsCommand extends Subcommand {

  @Override
  public Integer call() {
    throw new UnsupportedOperationException("not built yet");
  }
}
