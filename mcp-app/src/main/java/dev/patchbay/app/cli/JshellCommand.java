package dev.patchbay.app.cli;

import picocli.CommandLine.Command;

@Command(name = "jshell", hidden = true, description = "Not built yet.")
final class JshellCommand extends Subcommand {

  @Override
  public Integer call() {
    throw new UnsupportedOperationException("not built yet");
  }
}
