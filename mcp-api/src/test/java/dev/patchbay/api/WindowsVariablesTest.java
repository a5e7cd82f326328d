package dev.patchbay.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WindowsVariablesTest {
  @Test
  void findsANameInAnyCaseAndKeepsItsSpelling() {
    Map<String, String> folded = Variables.ignoringCase(Map.of("Path", "p", "apiKey", "k"));
    assertThat(folded.get("APIKEY")).isEqualTo("k");
    assertThat(List.copyOf(folded.keySet())).containsExactly("apiKey", "PATH");
  }
}
