package dev.patchbay.app.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShellWordsTest {
  @Test
  void quotesAllThatAShellWouldChange() {
    assertThat(Stream.of("--a=b,c/d.e", "", "a b", "*.txt", "~", "$A", "it's").map(ShellWords::of))
        .containsExactly("--a=b,c/d.e", "''", "'a b'", "'*.txt'", "'~'", "'$A'", "'it'\\''s'");
  }
}
