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
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Google's command-line agent. */
public final class Gemini implements ClientConfigProvider {

  @Override
  public String name() {
    return "gemini";
  }

  @Override
  public String title() {
    return "Gemini CLI";
  }

  @Override
  public List<Path> userFiles(Machine machine) {
    return List.of(folder(machine).resolve("settings.json"));
  }

  @Override
  public List<String> projectFiles() {
    return List.of(".gemini/settings.json");
  }

  @Override
  public boolean isPresent(Machine machine) {
    return Files.isDirectory(folder(machine)) || Marks.onPath(machine, "gemini");
  }

  @Override
  public List<ServerSection> sections(Path file, Setting content) {
    return List.of(ServerSection.at("mcpServers"));
  }

  @Override
  public ClientServer read(String name, Setting entry, Machine machine) {
    Translation translation = new Translation(entry, VariableSyntax.BARE, machine).usual();
    if (machine.platform() == Machine.Platform.WINDOWS) {
      entry
          .get("env")
          .members()
          .forEach(
              (key, value) -> {
                if (value.text().matches("%\\w+%")) {
                  translation.putTemplate(
                      "env", key, value.text().replaceAll("%(\\w+)%", "\\${$1}"));
                }
              });
    }
    if (translation.take("trust").is(true)) {
      translation.rule(ToolRule.onServer(Effect.ALLOW, name, "\"trust\" of " + name));
    }
    if (!translation.take("authProviderType").is("dynamic_discovery")) {
      translation.gap("authProviderType", "Patchbay cannot use Google's credentials");
    }
    return translation
        .oauth("oauth")
        .timeout("callTimeoutSeconds", translation.take("timeout"), 1000)
        .done();
  }

  /** It withholds variables whose names suggest a secret, unless the entry lists them. */
  @Override
  public Map<String, Object> write(RelayLaunch launch, Setting old) {
    return new RelayEntry(launch, old)
        .program()
        .env("env", "${", ":-}")
        .timeout("timeout", 1000, 600)
        .done();
  }

  @Override
  public String toolPrefix(String server) {
    return "mcp_" + server.replaceAll("[^\\w.:-]", "_") + "_";
  }

  @Override
  public List<Path> knownProjects(Machine machine, SettingsReader files) {
    return Stream.of(
            files.read(folder(machine).resolve("trustedFolders.json")),
            files.read(folder(machine).resolve("projects.json")).get("projects"))
        .flatMap(folders -> Marks.folders(folders).stream())
        .toList();
  }

  @Override
  public List<ToolRule> rules(
      Machine machine, SettingsReader files, List<Path> projects, Set<String> servers) {
    List<ToolRule> rules = new ArrayList<>(folderRules(machine, files, folder(machine), servers));
    Path system =
        machine.systemFolder(
            "etc/gemini-cli", "Library/Application Support/GeminiCli", "ProgramData/gemini-cli");
    // An administrator's denial must not come to rest on a profile that the user can edit.
    for (ToolRule rule : folderRules(machine, files, system, servers)) {
      rules.add(
          rule.effect() == Effect.DENY
              ? ToolRule.onTool(Effect.BINDING, rule.server(), rule.tools(), rule.source())
              : rule);
    }
    Path switches = folder(machine).resolve("mcp-server-enablement.json");
    for (String server : servers) {
      if (files.read(switches).get(server.toLowerCase(Locale.ROOT).strip(), "enabled").is(false)) {
        rules.add(ToolRule.onServer(Effect.OFF, server, switches.toString()));
      }
    }
    Path trust = folder(machine).resolve("trustedFolders.json");
    for (Path project : projects) {
      rules.addAll(
          NamedRules.in(project, folderRules(machine, files, project.resolve(".gemini"), servers)));
      if (files.read(trust).get(project.toString()).text().startsWith("TRUST_")) {
        rules.add(ToolRule.onServer(Effect.TRUSTED, "*", trust.toString()).in(project));
      }
    }
    return rules;
  }

  @Override
  public int resemblance(Setting content) {
    return Marks.count(
        content,
        "^httpUrl$",
        "^(in|ex)cludeTools$",
        "^trust$",
        "^(ui|general|security)$",
        "^(Bearer )?\\$[A-Z_]+$");
  }

  private List<ToolRule> folderRules(
      Machine machine, SettingsReader files, Path folder, Set<String> servers) {
    Path file = folder.resolve("settings.json");
    Setting settings = files.read(file);
    List<ToolRule> rules = new ArrayList<>(NamedRules.hooks(this, settings, file, servers));
    rules.addAll(NamedRules.agents(this, files, folder.resolve("agents"), servers));
    rules.addAll(GeminiRules.ofSettings(settings, file, servers));
    List<Path> policies = new ArrayList<>(files.list(folder.resolve("policies"), ".toml"));
    for (String key : List.of("policyPaths", "adminPolicyPaths")) {
      for (String path : settings.get(key).texts()) {
        if (path.indexOf('\0') < 0) {
          Path place =
              path.startsWith("~/")
                  ? machine.home().resolve("." + path.substring(1)).normalize()
                  : folder.resolveSibling(path);
          policies.addAll(files.list(place, ".toml"));
        }
      }
    }
    policies.forEach(policy -> rules.addAll(GeminiRules.ofPolicy(files.read(policy), policy)));
    return rules;
  }

  private static Path folder(Machine machine) {
    return machine.folder("GEMINI_CLI_HOME", "").resolve(".gemini");
  }
}
