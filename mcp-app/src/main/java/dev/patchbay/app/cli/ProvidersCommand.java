package dev.patchbay.app.cli;

import picocli.CommandLine.Command;

@Command(name = "providers", hidden = true, description = "Not built yet.")
final class ProvidersCommand extends Subcommand {

  @Override
  public Integer call() {
    throw new UnsupportedOperationException("not built yet");
  }
}
