package dev.patchbay.app.cli;

import dev.patchbay.app.browse.Listing;
import dev.patchbay.app.browse.McpRegistry;
import dev.patchbay.app.browse.Question;
import dev.patchbay.app.browse.Way;
import dev.patchbay.app.dial.Outcome;
import dev.patchbay.app.dial.UsageException;
import dev.patchbay.app.terminal.Phrases;
import dev.patchbay.app.terminal.Style;
import dev.patchbay.app.terminal.Text;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "browse",
    description = "Search the MCP Registry for servers. A full name shows what that one needs.",
    footer = {
      "%nExamples:",
      "  patchbay browse postgres",
      "  patchbay browse com.example/weather",
      "  patchbay add --from-registry com.example/weather"
    })
final class BrowseCommand extends ReportingCommand {
  private static final int SUMMARY_WIDTH = 60;

  @Parameters(
      paramLabel = "QUERY",
      description = "A part of the name; further words may be in the description too.")
  List<String> query = new ArrayList<>();

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "Show at most so many. The default is 30.")
  int limit = 30;

  @Mixin RegistryAddress address = new RegistryAddress();

  @Override
  public Integer call() throws IOException {
    if (limit < 1 || limit > McpRegistry.MAX_RESULTS) {
      throw new UsageException(
          "--limit must be 1 to " + McpRegistry.MAX_RESULTS, "see: patchbay browse --help");
    }
    List<String> words =
        Stream.of(String.join(" ", query).split("\\s+", -1))
            .filter(word -> !word.isEmpty())
            .toList();
    try (McpRegistry registry = address.open(invocation())) {
      String[] named = String.join(" ", words).split("@", 2);
      Optional<Listing> one =
          registry.find(named[0], named.length == 2 ? named[1] : McpRegistry.LATEST);
      if (one.isPresent()) {
        return report(toJson(new McpRegistry.Found(List.of(one.get()), false)), details(one.get()));
      }
      McpRegistry.Found found = registry.search(words, limit);
      report(toJson(found), table(found.listings()));
      if (found.more() && !json) {
        note(
            "there may be more; make the first word more specific"
                + (found.listings().size() == limit ? ", or raise --limit" : ""));
      }
      return Outcome.SUCCESS;
    }
  }

  private static Json toJson(McpRegistry.Found found) {
    return Json.object()
        .with("servers", Json.array(found.listings().stream().map(Listing::toJson).toList()))
        .with("more", found.more());
  }

  private static CharSequence table(List<Listing> listings) {
    if (listings.isEmpty()) {
      return "No server matches. The first word must be a part of its name.";
    }
    Table table = new Table("NAME", "VERSION", "VIA", "DESCRIPTION");
    for (Listing listing : listings) {
      String kinds =
          listing.ways().stream()
              .filter(Way::isUsable)
              .map(Way::kind)
              .distinct()
              .collect(Collectors.joining(","));

      table.add(
          listing.name(),
          listing.version(),
          kinds.isEmpty() ? "-" : kinds,
          Text.of(
              listing.isDeprecated() ? Text.of(Text.state("deprecated"), ": ") : "",
              Phrases.shortened(listing.description(), SUMMARY_WIDTH)));
    }
    return table.text();
  }

  private static Text details(Listing listing) {
    List<CharSequence> lines = new ArrayList<>();
    lines.add(
        Text.of(
            Style.STRONG.of(listing.name()),
            " ",
            listing.version(),
            ", ",
            Text.state(listing.status())));
    Stream.of(listing.remark(), listing.description(), listing.website())
        .filter(line -> !line.isEmpty())
        .forEach(line -> lines.add("  " + line));
    int number = 0;
    for (Way way : listing.ways()) {
      lines.add("\n" + ++number + ". " + way);
      for (Question question : way.questions()) {
        lines.add(
            Text.of(
                "   ",
                Style.STRONG.of(question.key()),
                " (" + question.traits() + ")",
                question.description().isEmpty() ? "" : ": " + question.description()));
      }
    }
    if (!listing.isDeleted() && listing.ways().stream().anyMatch(Way::isUsable)) {
      lines.add("\nAdd it with: patchbay add --from-registry " + listing.name());
    }
    return Text.join("\n", lines);
  }
}
