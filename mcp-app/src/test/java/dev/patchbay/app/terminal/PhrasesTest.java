package dev.patchbay.app.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PhrasesTest {
  @Test
  void shortensALineBetweenItsCharacters() {
    assertThat(Phrases.shortened("abcdef", 6)).isEqualTo("abcdef");
    assertThat(Phrases.shortened("abcdefg", 6)).isEqualTo("abc...");
    assertThat(Phrases.shortened("ab🔑defg", 6)).isEqualTo("ab🔑...");
  }
}
