package dev.patchbay.api.environment;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.WINDOWS)
class WindowsFilePathTest {
  private final FilePath plugin = new FilePath("c:\\Users\\ann\\plugin");

  @Test
  void takesABackslashForASlash() {
    assertThat(plugin.value()).isEqualTo("C:/Users/ann/plugin");
    assertThat(plugin.resolve("..\\secret").isWithin(plugin)).isFalse();
    assertThat(plugin.resolve("D:\\x").value()).isEqualTo("D:/x");
  }

  @Test
  void hasItsDriveUnderTheRoot() {
    FilePath drive = plugin.resolve("../../..");
    assertThat(drive.value()).isEqualTo("C:/");
    assertThat(plugin.isWithin(drive)).isTrue();
    assertThat(drive.parent()).hasValue(FilePath.ROOT);
  }
}
