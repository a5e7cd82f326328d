package dev.patchbay.persist.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.clients.ClientConfigProvider;
import dev.patchbay.api.clients.RelayLaunch;
import dev.patchbay.api.clients.Setting;
import dev.patchbay.persist.clients.FoundServer;
import dev.patchbay.persist.clients.RelayWords;
import dev.patchbay.persist.documents.Trees;
import dev.patchbay.persist.imports.Entries;
import dev.patchbay.persist.imports.Survey;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes and updates one client's entries that run the relay. */
final class RelayEntries {

  private final ClientConfigProvider client;
  private final InstallSite site;

  RelayEntries(ClientConfigProvider client, InstallSite site) {
    this.client = client;
    this.site = site;
  }

  /**
   * The entry for {@code connect} with one option.
   *
   * @param servers the registry's entries that are reached through it
   * @param old the entry that it replaces, or a missing node
   */
  JsonNode make(String option, String value, List<JsonNode> servers, JsonNode old)
      throws PatchbayException {
    long timeout =
        servers.stream()
            .mapToLong(server -> server.path("callTimeoutSeconds").asLong())
            .max()
            .orElse(0);
    RelayLaunch launch =
        new RelayLaunch(
            site.launcher().toString(),
            List.of("connect", option, value),
            site.variables(),
            servers.stream()
                .flatMap(server -> Entries.variables(server).stream())
                .distinct()
                .sorted()
                .toList(),
            Duration.ofSeconds(timeout));
    JsonNode entry = Trees.node(client.write(launch, Trees.setting(old)));
    // No client has an escape for text that looks like one of its variables.
    Setting read = new Setting(client.read(value, Trees.setting(entry), site.machine()).entry());
    if (!isText(read.get("command"), launch.command())
        || !launch.env().entrySet().stream()
            .allMatch(folder -> isText(read.get("env", folder.getKey()), folder.getValue()))) {
      throw new PatchbayException(
          "unusable_path",
          client.title()
              + " would take a part of the path of Patchbay, or of its folders, for a variable",
          "move them to a path with no $ or { in it");
    }
    return entry;
  }

  private static boolean isText(Setting template, String text) {
    return template.is(text.replace("${", "$${"));
  }

  /** An entry that runs the relay already, brought up to date. What the user added to it stays. */
  JsonNode refresh(FoundServer hub, JsonNode old, List<JsonNode> servers) throws PatchbayException {
    RelayWords words = hub.relay().orElseThrow();
    JsonNode made = make("--profile", client.name(), servers, old);
    ObjectNode entry = old.deepCopy();
    for (Map.Entry<String, JsonNode> member : made.properties()) {
      if (member.getValue() instanceof ObjectNode variables
          && old.path(member.getKey()).isObject()) {
        variables.properties().stream()
            .filter(
                variable ->
                    site.variables().containsKey(variable.getKey())
                        || !old.path(member.getKey()).has(variable.getKey()))
            .forEach(
                variable ->
                    entry
                        .withObjectProperty(member.getKey())
                        .set(variable.getKey(), variable.getValue()));
      } else if (!List.of("command", "args").contains(member.getKey())) {
        entry.set(member.getKey(), member.getValue());
      }
    }
    if (words.profile().isEmpty()) {
      wordsOf(entry)
          .orElseThrow(() -> inTheWay(hub.file(), hub.name()))
          .add("--profile")
          .add(client.name());
    }
    return repoint(entry, words);
  }

  /** The same entry, with another mode for {@code --tools}. Empty if a shell's script holds it. */
  static Optional<JsonNode> withTools(JsonNode old, String mode) {
    JsonNode entry = old.deepCopy();
    ArrayNode args = wordsOf(entry).orElse(null);
    if (args == null) {
      return Optional.empty();
    }
    for (int i = args.size() - 1; i >= 0; i--) {
      if (args.get(i).asText().equals("--tools")) {
        args.remove(i + 1);
        args.remove(i);
      } else if (args.get(i).asText().startsWith("--tools=")) {
        args.remove(i);
      }
    }
    if (!mode.equals("all")) {
      args.add("--tools").add(mode);
    }
    return Optional.of(entry);
  }

  /** The list that holds the relay's options. Words after a shell's script would never reach it. */
  private static Optional<ArrayNode> wordsOf(JsonNode entry) {
    JsonNode line = entry.path("args").isArray() ? entry.path("args") : entry.path("command");
    return line instanceof ArrayNode words && Trees.texts(words).contains("connect")
        ? Optional.of(words)
        : Optional.empty();
  }

  static PatchbayException inTheWay(Path file, String entry) {
    return new PatchbayException(
        "entry_in_the_way",
        "the entry \"" + entry + "\" in " + file + " is not one that install can take over",
        "remove it, or install with --per-server");
  }

  /**
   * The same entry, with this image's command if it gave the path of another, or the image's own
   * folder where the command is a link that will outlast it.
   */
  JsonNode repoint(JsonNode old, RelayWords words) {
    ObjectNode entry = old.deepCopy();
    File program = new File(words.command());
    if (program.isAbsolute() && !isLinkToLauncher(program.toPath())) {
      if (entry.path("command").asText().equals(words.command())) {
        entry.put("command", site.launcher().toString());
      } else if (entry.path("command").path(0).asText().equals(words.command())) {
        entry.withArrayProperty("command").set(0, site.launcher().toString());
      }
    }
    return entry;
  }

  private boolean isLinkToLauncher(Path program) {
    try {
      return Survey.isSame(program, site.launcher()) && !program.equals(program.toRealPath());
    } catch (IOException absent) {
      return false;
    }
  }
}
