package dev.patchbay.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VariablesTest {
  private final Variables variables =
      new Variables(Map.of("EMPTY", "", "RELATIVE", "a/b", "FOLDER", "/a/../b/"));

  @Test
  void countsAnEmptyVariableAsUnset() throws Exception {
    assertThat(variables.get("EMPTY")).isEmpty();
    assertThat(variables.override("EMPTY")).isEmpty();
    assertThat(variables.override("ABSENT")).isEmpty();
    assertThat(variables.get("RELATIVE")).contains("a/b");
  }

  @Test
  void normalizesAFolderAndIgnoresARelativeOne() throws Exception {
    assertThat(variables.folder("FOLDER")).contains(Path.of("/b"));
    assertThat(variables.folder("RELATIVE")).isEmpty();
  }

  @Test
  void refusesARelativeOverride() throws Exception {
    assertThatThrownBy(() -> variables.override("RELATIVE"))
        .isInstanceOf(PatchbayException.class)
        .hasMessageContainingAll("RELATIVE", "absolute");
  }

  @Test
  void printsNamesWithoutValues() throws Exception {
    assertThat(variables).hasToString("Variables[EMPTY, FOLDER, RELATIVE]");
  }
}
