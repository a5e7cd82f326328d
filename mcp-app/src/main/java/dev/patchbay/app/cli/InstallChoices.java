package dev.patchbay.app.cli;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.app.dial.UsageException;
import dev.patchbay.hub.control.ToolMode;
import dev.patchbay.persist.install.InstallOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code install} and {@code setup} share. */
final class InstallChoices {

  @Option(
      names = "--per-server",
      description = "Keep an entry for each server, and its tools' names.")
  boolean perServer;

  @Option(
      names = "--all-servers",
      description = "Also give it the servers that came from other clients.")
  boolean allServers;

  @Option(
      names = "--project-files",
      description =
          "Also trust and move the servers in the project's own files. Not for files that a team shares.")
  boolean projectFiles;

  @Option(
      names = "--tools",
      paramLabel = "all|search|code",
      description = "Have the entry run \"connect --tools\" with this mode.")
  @Nullable String tools;

  InstallOptions options() throws PatchbayException {
    if (tools != null && ToolMode.named(tools).isEmpty()) {
      throw new UsageException("--tools " + tools + " is no mode", "use all, search or code");
    }
    if (perServer && (allServers || tools != null)) {
      throw new UsageException(
          (allServers ? "--all-servers" : "--tools")
              + " needs the one entry that --per-server does without",
          "leave one of them out");
    }
    ToolMode.named(tools).orElse(ToolMode.ALL).requireProviders();
    InstallOptions options = new InstallOptions(perServer, allServers, projectFiles);
    return tools == null ? options : options.withTools(tools);
  }
}
