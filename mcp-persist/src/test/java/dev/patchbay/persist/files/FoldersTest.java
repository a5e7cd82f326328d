package dev.patchbay.persist.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patchbay.api.Variables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FoldersTest {
  @ParameterizedTest
  @CsvSource({
    "'','','',/h/.config/patchbay,/h/.local/state/patchbay",
    "'',/c,/s,/c/patchbay,/s/patchbay",
    "/p,/c,/s,/p,/p/state"
  })
  void followsTheVariables(
      String all, String config, String state, Path expectedConfig, Path expectedState)
      throws IOException {
    Variables variables =
        new Variables(
            Map.of(
                "HOME",
                "/h",
                "PATCHBAY_HOME",
                all,
                "XDG_CONFIG_HOME",
                config,
                "XDG_STATE_HOME",
                state));
    assertThat(Folders.resolve(variables))
        .isEqualTo(new Folders(Path.of("/h"), expectedConfig, expectedState));
  }
}
