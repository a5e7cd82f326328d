package dev.patchbay.persist.dialects;

import dev.patchbay.api.clients.ClientConfigProvider;
import dev.patchbay.api.clients.ClientServer;
import dev.patchbay.api.clients.Machine;
import dev.patchbay.api.clients.RelayLaunch;
import dev.patchbay.api.clients.ServerSection;
import dev.patchbay.api.clients.Setting;
import dev.patchbay.api.clients.SettingsReader;
import dev.patchbay.api.clients.ToolRule;
import dev.patchbay.api.clients.ToolRule.Effect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Anthropic's command-line agent. */
public final class ClaudeCode implements ClientConfigProvider {

  @Override
  public String name() {
    return "claude-code";
  }

  @Override
  public String title() {
    return "Claude Code";
  }

  @Override
  public List<Path> userFiles(Machine machine) {
    return List.of(machine.folder("CLAUDE_CONFIG_DIR", "").resolve(".claude.json"));
  }

  @Override
  public List<String> projectFiles() {
    return List.of(".mcp.json");
  }

  @Override
  public boolean isPresent(Machine machine) {
    return Files.exists(userFiles(machine).getFirst()) || Files.isDirectory(folder(machine));
  }

  @Override
  public List<ServerSection> sections(Path file, Setting content) {
    List<ServerSection> sections = new ArrayList<>(List.of(ServerSection.at("mcpServers")));
    for (String project : content.get("projects").members().keySet()) {
      if (project.indexOf('\0') < 0) {
        sections.add(
            new ServerSection(
                List.of("projects", project, "mcpServers"), Optional.of(Path.of(project))));
      }
    }
    return sections;
  }

  @Override
  public ClientServer read(String name, Setting entry, Machine machine) {
    Translation translation = new Translation(entry, VariableSyntax.SHELL, machine).usual();
    return translation
        .oauth("oauth")
        .timeout("callTimeoutSeconds", translation.take("timeout"), 1000)
        .gap("headersHelper", "Patchbay runs no program for headers")
        .envFile()
        .done();
  }

  @Override
  public Map<String, Object> write(RelayLaunch launch, Setting old) {
    return new RelayEntry(launch, old)
        .with("type", "stdio")
        .program()
        .env("env", "${", ":-}")
        .done();
  }

  @Override
  public String toolPrefix(String server) {
    return NamedRules.prefix(server);
  }

  @Override
  public List<Path> knownProjects(Machine machine, SettingsReader files) {
    return Marks.folders(files.read(userFiles(machine).getFirst()).get("projects"));
  }

  @Override
  public List<ToolRule> rules(
      Machine machine, SettingsReader files, List<Path> projects, Set<String> servers) {
    Path managed =
        machine.systemFolder(
            "etc/claude-code",
            "Library/Application Support/ClaudeCode",
            "Program Files/ClaudeCode");
    List<ToolRule> rules = new ArrayList<>();
    // An administrator's denial must not come to rest on a profile that the user can edit.
    for (Path file : files.list(managed, ".json")) {
      rules.addAll(settings(files.read(file), file, Effect.BINDING, servers));
    }
    rules.addAll(folderRules(files, folder(machine), servers));
    Path user = folder(machine).resolve("settings.json");
    rules.addAll(approvals(files.read(user), user));
    Path state = userFiles(machine).getFirst();
    for (Path project : projects) {
      List<ToolRule> local =
          new ArrayList<>(folderRules(files, project.resolve(".claude"), servers));
      Setting own = files.read(state).get("projects", project.toString());
      local.addAll(switchedOff(own, state));
      local.addAll(approvals(own, state));
      // A repository could otherwise approve its own servers.
      if (own.get("hasTrustDialogAccepted").is(true)) {
        for (String name : List.of("settings.json", "settings.local.json")) {
          Path file = project.resolve(".claude").resolve(name);
          local.addAll(approvals(files.read(file), file));
        }
      }
      rules.addAll(NamedRules.in(project, local));
    }
    return rules;
  }

  @Override
  public int resemblance(Setting content) {
    return Marks.count(content, "^numStartups$", "^projects$", "^headersHelper$", "\\$\\{[A-Z_]");
  }

  private List<ToolRule> folderRules(SettingsReader files, Path folder, Set<String> servers) {
    List<ToolRule> rules =
        new ArrayList<>(NamedRules.agents(this, files, folder.resolve("agents"), servers));
    for (String name : List.of("settings.json", "settings.local.json")) {
      Path file = folder.resolve(name);
      rules.addAll(settings(files.read(file), file, Effect.DENY, servers));
    }
    return rules;
  }

  private List<ToolRule> settings(Setting settings, Path file, Effect denial, Set<String> servers) {
    List<ToolRule> rules = new ArrayList<>(NamedRules.permissions(settings, file, denial));
    rules.addAll(NamedRules.hooks(this, settings, file, servers));
    rules.addAll(switchedOff(settings, file));
    if (settings.get("allowedMcpServers").isPresent()) {
      rules.add(ToolRule.onServer(Effect.PINNED, "*", "allowedMcpServers of " + file));
    }
    for (Setting denied : settings.get("deniedMcpServers").items()) {
      String server = denied.get("serverName").text();
      rules.add(
          ToolRule.onServer(
              Effect.PINNED, server.isEmpty() ? "*" : server, "deniedMcpServers of " + file));
    }
    return rules;
  }

  private static List<ToolRule> switchedOff(Setting settings, Path file) {
    List<ToolRule> rules = new ArrayList<>();
    for (String key : List.of("disabledMcpServers", "disabledMcpjsonServers")) {
      Effect effect = key.contains("json") ? Effect.REFUSED : Effect.OFF;
      settings
          .get(key)
          .texts()
          .forEach(server -> rules.add(ToolRule.onServer(effect, server, key + " of " + file)));
    }
    return rules;
  }

  private static List<ToolRule> approvals(Setting settings, Path file) {
    List<String> servers =
        settings.get("enableAllProjectMcpServers").is(true)
            ? List.of("*")
            : settings.get("enabledMcpjsonServers").texts();
    return servers.stream()
        .map(server -> ToolRule.onServer(Effect.TRUSTED, server, file.toString()))
        .toList();
  }

  private static Path folder(Machine machine) {
    return machine.folder("CLAUDE_CONFIG_DIR", ".claude");
  }
}
