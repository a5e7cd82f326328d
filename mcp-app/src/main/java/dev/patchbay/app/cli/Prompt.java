package dev.patchbay.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.patchbay.app.browse.Person;
import dev.patchbay.app.terminal.Text;
import java.io.Console;
import java.util.Optional;

/** Puts questions to the person at the terminal. */
final class Prompt implements Person {
  private final Console console;

  private Prompt(Console console) {
    this.console = console;
  }

  /** Empty unless standard input and output are a terminal. */
  @SuppressWarnings("SystemConsoleNull") // On JDK 25 it is null again without a terminal.
  static Optional<Prompt> atTerminal() {
    Console console = System.console();
    return console == null || !console.isTerminal()
        ? Optional.empty()
        : Optional.of(new Prompt(console));
  }

  /** Asks a question whose answer is no unless it is yes. */
  boolean agrees(String question) {
    return line(question + " [y/N]").matches("(?i)y(es)?");
  }

  @Override
  public void tell(String remark) {
    console.format("%s%n", Text.printable(remark));
  }

  /** One line, stripped; empty at the end of input. */
  @Override
  public String line(String question) {
    return requireNonNullElse(console.readLine("%s ", Text.printable(question)), "").strip();
  }

  /** One line, which is not shown as it is typed; empty at the end of input. */
  @Override
  public String secret(String question) {
    char[] typed = console.readPassword("%s ", Text.printable(question));
    return typed == null ? "" : new String(typed);
  }
}
