package dev.patchbay.app.cli;

import dev.patchbay.app.dial.HubLink;
import dev.patchbay.app.dial.McpClient;
import dev.patchbay.app.dial.Outcome;
import dev.patchbay.app.terminal.Phrases;
import dev.patchbay.app.tokens.Context;
import dev.patchbay.app.tokens.Cost;
import dev.patchbay.hub.control.Control;
import dev.patchbay.hub.control.ToolMode;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "tools",
    description = "List the tools of all servers, or of one under their own names.",
    footer = {"%nExamples:", "  patchbay tools memory", "  patchbay tools --tokens"})
final class ToolsCommand extends SlotCommand {
  private static final int SUMMARY_WIDTH = 70;
  private static final String NONE = "There are no tools. \"patchbay list\" shows the servers.";

  @Parameters(arity = "0..1", paramLabel = "SERVER", description = "Only this server.")
  @Nullable String server;

  @Option(
      names = "--tokens",
      description = "Chart what each server, or each tool of one, costs in a model's context.")
  boolean tokens;

  @Override
  public Integer call() throws IOException {
    Json listed;
    try (HubLink link = open(Control.ATTACH, server)) {
      listed = clientOn(link, server, ignored -> {}).listTools();
    }
    List<Json> tools = listed.get("tools").elements();
    Json problems = listed.get("_meta").get(Control.PROBLEMS);
    if (tokens) {
      CostChart chart = chart();
      report(
          chart.toJson().with("problems", problems), chart.parts().isEmpty() ? NONE : chart.text());
    } else {
      report(
          Json.object().with("tools", Json.array(tools)).with("problems", problems),
          tools.isEmpty() ? NONE : table(tools).text());
    }
    for (Json problem : problems.elements()) {
      Optional.ofNullable(Control.problem(problem)).ifPresent(known -> note(known.describe()));
    }
    return Outcome.SUCCESS;
  }

  /**
   * Asks anew, because a handshake has the instructions only of servers that were listed before.
   */
  private CostChart chart() throws IOException {
    if (server != null) {
      return new CostChart("tool", context(ToolMode.ALL).byTool(), List.of());
    }
    List<Cost> modes = new ArrayList<>();
    for (ToolMode mode : List.of(ToolMode.SEARCH, ToolMode.CODE)) {
      modes.add(context(mode).cost(mode.toString()));
    }
    return new CostChart("server", context(ToolMode.ALL).byServer(), modes);
  }

  private Context context(ToolMode mode) throws IOException {
    try (HubLink link = attach(server, mode)) {
      McpClient client = clientOn(link, ignored -> {});
      return new Context(client.listTools().get("tools").elements(), client.instructions());
    }
  }

  private static Table table(List<Json> tools) {
    Table table = new Table("TOOL", "DESCRIPTION");
    tools.forEach(
        tool -> table.add(tool.get("name").text(""), summary(tool.get("description").text(""))));
    return table;
  }

  private static String summary(String description) {
    return Phrases.shortened(description.strip().lines().findFirst().orElse(""), SUMMARY_WIDTH);
  }
}
