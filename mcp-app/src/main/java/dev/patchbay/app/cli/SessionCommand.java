package dev.patchbay.app.cli;

import java.util.ArrayList;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Command;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import dev.patchbay.app.session.PublishedProgram;
import dev.patchbay.app.dial.UsageException;
@Command(
    name = "session",
    description = {
      "Run a stdio server here, as a live session for all your AI clients.",
      "It has this terminal's directory and environment, and keeps its state until it exits or"
          + " you press Ctrl-C. Its exit status is the command's."
    },
    customSynopsis = "patchbay session [--name TEXT] -- COMMAND [ARG...]",
    modelTransformer = SessionCommand.StopAtTheProgram.class,
    footer = {"%nExample:", "  patchbay session --name notes -- python3 notes_server.py"})
final class SessionCommand extends Subcommand {

  /** What follows the program is its own, even without {@code --}. */
  static final class StopAtTheProgram implements CommandLine.IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec spec) {
      spec.parser().stopAtPositional(true);
      return spec;
    }
  }

  @Option(
      names = "--name",
      paramLabel = "TEXT",
      description = "What the session is listed as. The default is the server's own name.")
  @Nullable String name;

  @Parameters(paramLabel = "COMMAND", description = "The program and its arguments.")
  List<String> command = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (command.isEmpty() || command.getFirst().isBlank()) {
      throw new UsageException(
          "the server's command is missing", "patchbay session -- COMMAND [ARG...]");
    }
    return PublishedProgram.run(invocation(), checked(name), command);
  }

  static @Nullable String checked(@Nullable String name) throws UsageException {
    if (name != null && name.isBlank()) {
      throw new UsageException("--name is blank", "give a name, or leave the option out");
    }
    return name;
  }
}
