package dev.patchbay.persist.masking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.patchbay.persist.registry.Template;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what may be secret in an entry, so that it can be kept out of listings and logs. Any thread
 * may use it; its values are replaced whole.
 */
public final class Secrets {

  /** What is shown in place of a secret. */
  public static final String MASK = "***";

  private static final String TELLING = "(?:key|token|secret|pass|pwd|auth|cred|cookie|bearer)";
  private static final Pattern TELLING_NAME = Pattern.compile("(?i).*" + TELLING + ".*");
  private static final Pattern TELLING_FLAG =
      Pattern.compile("(?i)--?[\\w-]*" + TELLING + "[\\w-]*");

  /** In each of these, group 1 is the secret. */
  private static final List<Pattern> EMBEDDED =
      Stream.of(
              "://[^/:@\\s]*+:([^/\\s]+)@",
              "://([^/:@\\s]++)@",
              "://[^?\\s]*+\\?(\\S+)",
              "(?i)(?!(?<=\\$\\{)secret:)" + TELLING + "[\\w-]{0,40}+\"?(?:=|: ?)\"?(?!//)([^\"]+)",
              "(?i)(?<![\\w-])--?[\\w-]{0,40}"
                  + TELLING
                  + "[\\w-]{0,40}+ ++(?!--)[\"']?((?<=\")[^\"]+|(?<=')[^']+|\\S+)",
              "\\b((?:sk|pk|gh[opsur]|github_pat|glpat|xox[a-z])[-_][\\w-]{8,})")
          .map(Pattern::compile)
          .toList();

  private static final Pattern LONG_PATH = Pattern.compile("^https?://[^/]++(/\\S{12,})$");

  /** Such as {@code --key-file} and {@code PWD}. */
  private static final Pattern NAMES_A_PLACE =
      Pattern.compile("(?i)[-_](file|path|dir|env|name)$|^(OLD)?PWD$");

  /** No short word, path, address or query. */
  private static final Pattern LIKE_A_KEY =
      Pattern.compile("(?s)(?![/~.]|\\$\\{project|https?://|[\\w-]++=[^=]).{7,}");

  private volatile List<String> values;

  private Secrets(List<String> values) {
    this.values = values;
  }

  /**
   * The secrets of a process.
   *
   * @param variables what its entry sets or reads
   */
  public static Secrets of(List<String> args, Collection<Map.Entry<String, String>> variables) {
    List<String> found = new ArrayList<>();
    for (int i = 0; i < args.size(); i++) {
      found.addAll(inArgument(i == 0 ? "" : args.get(i - 1), args.get(i)));
    }
    for (Map.Entry<String, String> variable : variables) {
      String value = variable.getValue();
      found.addAll(inArgument("", value));
      // Masking every short word and path would leave a log useless.
      if (TELLING_NAME.matcher(variable.getKey()).matches()
          || (value.length() >= 8 && !value.startsWith("/"))) {
        found.add(value);
      }
    }
    return ofValues(found);
  }

  /** Values that are known to be secret, and the secret parts of each. */
  public static Secrets ofValues(Collection<String> values) {
    return new Secrets(
        values.stream()
            .flatMap(Secrets::withParts)
            .flatMap(
                value ->
                    Stream.of(value.lines(), afterScheme(value), Occurrences.inBase64(value))
                        .flatMap(forms -> forms))
            .map(String::strip)
            .filter(value -> value.length() >= 4)
            .distinct()
            .toList());
  }

  /** Stored values that may turn up anywhere. A short one would also turn up by chance. */
  public static Secrets atHand(Collection<String> values) {
    return new Secrets(
        ofValues(values).values.stream().filter(value -> value.length() >= 8).toList());
  }

  /** These and the others. */
  public Secrets and(Secrets others) {
    return new Secrets(Stream.concat(values.stream(), others.values.stream()).distinct().toList());
  }

  /** Hides the others too from now on, for whoever holds this object. */
  public synchronized void learn(Secrets others) {
    values = and(others).values;
  }

  /** A server quotes a password without its address, and a path without its host. */
  private static Stream<String> withParts(String value) {
    return Stream.of(
            Stream.of(value),
            inArgument("", value).stream(),
            LONG_PATH.matcher(value).results().map(match -> match.group(1)))
        .flatMap(parts -> parts);
  }

  private static Stream<String> afterScheme(String value) {
    return Stream.of(value.replaceFirst("(?i)^(Bearer|Basic|Token) ", ""));
  }

  /**
   * Whether an argument of an entry holds one of these, or will probably hold another secret once
   * its variables are filled in. This is for a warning, so it is stricter than masking.
   */
  public boolean areIn(String previous, String argument) {
    return !hide(argument).equals(argument)
        || !Template.secrets(argument).isEmpty()
        || Template.variables(argument).stream()
            .anyMatch(TELLING_NAME.asMatchPredicate().and(NAMES_A_PLACE.asPredicate().negate()))
        || (!NAMES_A_PLACE.matcher(previous).find()
            && inArgument(previous, argument).stream().anyMatch(LIKE_A_KEY.asMatchPredicate()));
  }

  /** The text with every known secret masked. */
  public String hide(String text) {
    return cover(text, values);
  }

  private static String cover(String text, List<String> secrets) {
    BitSet covered = Occurrences.in(text, secrets);
    StringBuilder masked = new StringBuilder();
    int shown = 0;
    for (int at = covered.nextSetBit(0); at >= 0; at = covered.nextSetBit(shown)) {
      masked.append(text, shown, at).append(MASK);
      shown = covered.nextClearBit(at);
    }
    return masked.append(text, shown, text.length()).toString();
  }

  /** A copy with every known secret masked in its strings. */
  public JsonNode hide(JsonNode node) {
    if (node.isObject()) {
      ObjectNode copy = JsonNodeFactory.instance.objectNode();
      node.properties().forEach(e -> copy.set(e.getKey(), hide(e.getValue())));
      return copy;
    }
    if (node.isArray()) {
      ArrayNode copy = JsonNodeFactory.instance.arrayNode();
      node.forEach(element -> copy.add(hide(element)));
      return copy;
    }
    return node.isTextual() ? TextNode.valueOf(hide(node.asText())) : node;
  }

  /** A copy of a registry's JSON, or of a part of it, that is safe to show. */
  public static JsonNode mask(JsonNode registry) {
    ObjectNode copy = JsonNodeFactory.instance.objectNode();
    for (Map.Entry<String, JsonNode> member : registry.properties()) {
      if (member.getKey().equals("servers")) {
        ObjectNode servers = copy.putObject("servers");
        member
            .getValue()
            .properties()
            .forEach(e -> servers.set(e.getKey(), mask(e.getValue(), false)));
      } else if (member.getKey().equals("profiles")) {
        copy.set(member.getKey(), member.getValue());
      } else {
        copy.set(member.getKey(), mask(member.getValue(), holdsSecrets(member.getKey())));
      }
    }
    return copy;
  }

  private static JsonNode mask(JsonNode node, boolean secret) {
    if (node.isObject()) {
      ObjectNode copy = JsonNodeFactory.instance.objectNode();
      node.properties()
          .forEach(
              e -> copy.set(e.getKey(), mask(e.getValue(), secret || holdsSecrets(e.getKey()))));
      return copy;
    }
    if (node.isArray()) {
      ArrayNode copy = JsonNodeFactory.instance.arrayNode();
      String previous = "";
      for (JsonNode element : node) {
        copy.add(mask(element, secret || isFlagValue(previous, element.asText())));
        previous = element.asText();
      }
      return copy;
    }
    if (secret) {
      return Template.onlyRefers(node.asText()) ? node : TextNode.valueOf(MASK);
    }
    String text = node.asText();
    List<String> found =
        inArgument("", text).stream().filter(f -> !Template.onlyRefers(f)).toList();
    return node.isTextual() ? TextNode.valueOf(cover(text, found)) : node;
  }

  private static boolean holdsSecrets(String key) {
    return Set.of("env", "headers", "saved").contains(key) || TELLING_NAME.matcher(key).matches();
  }

  private static boolean isFlagValue(String previous, String argument) {
    return TELLING_FLAG.matcher(previous).matches() && !argument.startsWith("--");
  }

  private static List<String> inArgument(String previous, String argument) {
    if (isFlagValue(previous, argument)) {
      return List.of(argument);
    }
    return EMBEDDED.stream()
        .flatMap(pattern -> pattern.matcher(argument).results())
        .map(match -> match.group(1))
        .toList();
  }

  @Override
  public String toString() {
    return values.size() + " secrets";
  }
}
