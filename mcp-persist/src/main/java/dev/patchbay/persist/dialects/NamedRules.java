package dev.patchbay.persist.dialects;

import dev.patchbay.api.clients.ClientConfigProvider;
import dev.patchbay.api.clients.Setting;
import dev.patchbay.api.clients.SettingsReader;
import dev.patchbay.api.clients.ToolRule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Finds rules in the forms that several clients share. */
final class NamedRules {

  private NamedRules() {}

  /**
   * Reads {@code permissions.deny}, {@code ask} and {@code allow} with {@code mcp__SERVER__TOOL}.
   */
  static List<ToolRule> permissions(Setting settings, Path file, ToolRule.Effect denial) {
    List<ToolRule> rules = new ArrayList<>();
    for (String list : List.of("deny", "ask", "allow")) {
      for (String rule : settings.get("permissions", list).texts()) {
        String name = rule.replaceFirst("(?s)\\(.*", "");
        // A denial of some arguments only is more than a profile can say.
        ToolRule.Effect effect =
            list.equals("allow")
                ? ToolRule.Effect.ALLOW
                : list.equals("deny") && name.equals(rule) ? denial : ToolRule.Effect.BINDING;
        String source = source(rule, "permissions." + list, file);
        rules.add(ToolRule.onName(effect, name, source));
        if (name.matches("mcp__((?!__).)+")) {
          rules.add(ToolRule.onName(effect, name + "__*", source));
        }
      }
    }
    return rules;
  }

  /** Hooks choose their tools by regular expressions, which cannot be rewritten safely. */
  static List<ToolRule> hooks(
      ClientConfigProvider client, Setting settings, Path file, Set<String> servers) {
    List<String> matchers =
        settings.get("hooks").members().values().stream()
            .flatMap(event -> event.items().stream())
            .map(hook -> hook.get("matcher").text())
            .filter(matcher -> matcher.contains("mcp_"))
            .toList();
    return servers.stream()
        .filter(
            server -> matchers.stream().anyMatch(matcher -> tellsApart(client, matcher, server)))
        .map(server -> ToolRule.onServer(ToolRule.Effect.BINDING, server, "a hook in " + file))
        .toList();
  }

  /**
   * Whether a matcher may take a tool of the server under its own name, and not under the hub's.
   */
  @SuppressWarnings("JdkObsolete") // Only hitEnd tells whether a longer name could match.
  private static boolean tellsApart(ClientConfigProvider client, String matcher, String server) {
    try {
      Pattern pattern = Pattern.compile(matcher);
      if (pattern.matcher(client.toolPrefix("patchbay") + server + "__any").matches()) {
        return false;
      }
      // Running into the end of the prefix means that some tool's name would go on to match.
      Matcher prefix = pattern.matcher(client.toolPrefix(server));
      return prefix.lookingAt() || prefix.hitEnd();
    } catch (PatternSyntaxException anotherDialect) {
      return true;
    }
  }

  /** Agents are Markdown files whose front matter may grant or deny tools by name. */
  static List<ToolRule> agents(
      ClientConfigProvider client, SettingsReader files, Path folder, Set<String> servers) {
    List<ToolRule> rules = new ArrayList<>();
    for (Path file : files.list(folder, ".md")) {
      String[] parts = files.text(file).split("(?m)^---\\s*$", 3);
      for (String server : servers) {
        Pattern naming =
            Pattern.compile(
                "(?<![\\w-])" + Pattern.quote(stem(client, server)) + "[_*,\"'\\r\\n\\]]");
        if (parts.length == 3 && naming.matcher(parts[1]).find()) {
          rules.add(ToolRule.onServer(ToolRule.Effect.BINDING, server, "the agent " + file));
        }
      }
    }
    return rules;
  }

  static String source(String rule, String key, Path file) {
    return "\"" + rule + "\" in " + key + " of " + file;
  }

  static List<ToolRule> in(Path project, List<ToolRule> rules) {
    return rules.stream().map(rule -> rule.in(project)).toList();
  }

  /** A server's name as clients put it into a tool's. */
  static String plain(String server) {
    return server.replaceAll("[^A-Za-z0-9_-]", "_");
  }

  /** How a server's tools start in the form that {@link #permissions} reads. */
  static String prefix(String server) {
    return "mcp__" + plain(server) + "__";
  }

  private static String stem(ClientConfigProvider client, String server) {
    return client.toolPrefix(server).replaceFirst("_+$", "");
  }
}
