package dev.patchbay.persist.registry;

import dev.patchbay.api.PatchbayException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Text with variables: {@code ${NAME}}, {@code ${NAME:-default}} and {@code ${secret:NAME}}. A
 * doubled dollar sign keeps one as text, and any other {@code $} is plain text.
 */
public final class Template {

  /** The variable that stands for the calling client's project folder. */
  public static final String PROJECT = "project";

  private static final Pattern VARIABLE =
      Pattern.compile("\\$\\$\\{|\\$\\{(?:env:)?(secret:[\\w.-]+|[A-Za-z_]\\w*)(?::-([^}]*))?}");

  /** Gives a variable's value. */
  public interface Values {

    /**
     * Looks a variable up.
     *
     * @param fallback the default that the template gives, or null
     */
    String of(String name, @Nullable String fallback) throws PatchbayException;
  }

  private Template() {}

  /** Fills the variables in. A value is never searched for further variables. */
  public static String expand(String template, Values values) throws PatchbayException {
    Matcher matcher = VARIABLE.matcher(template);
    StringBuilder out = new StringBuilder();
    while (matcher.find()) {
      String name = matcher.group(1);
      String value = name == null ? "${" : values.of(name, matcher.group(2));
      matcher.appendReplacement(out, Matcher.quoteReplacement(value));
    }
    return matcher.appendTail(out).toString();
  }

  /** The text that is no variable and no escape. */
  static String withoutVariables(String template) {
    return VARIABLE.matcher(template).replaceAll("");
  }

  /** The environment variables that a template reads. */
  public static List<String> variables(String template) {
    return VARIABLE
        .matcher(template)
        .results()
        .map(match -> match.group(1))
        .filter(name -> name != null && !name.equals(PROJECT) && !name.startsWith("secret:"))
        .toList();
  }

  /** True if the text is only variables with no default, perhaps after a word like "Bearer". */
  static boolean onlyRefers(String template) {
    return template.matches("((Bearer|Basic|Token) )?(\\$\\{[\\w.:]+(?<!:)[\\w.-]*})++")
        && !template.contains(":-");
  }
}
