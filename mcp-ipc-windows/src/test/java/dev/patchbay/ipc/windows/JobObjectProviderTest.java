package dev.patchbay.ipc.windows;

import java.util.stream.Collectors;
import java.nio.file.Files;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import java.nio.file.Path;
import dev.patchbay.testkit.ProcessContract;
import dev.patchbay.api.process.ProcessProvider;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.WINDOWS)
class JobObjectProviderTest extends ProcessContract {
  @TempDir Path folder;

  @Override
  protected ProcessProvider provider() {
    return new JobObjectProvider();
  }

  /** Like npm's shims, it passes on {@code %*}. */
  private List<String> shim() throws IOException {
    String words = printer().stream().map(word -> '"' + word + '"').collect(Collectors.joining(" "));
    Path file = Files.createDirectories(folder.resolve("my tools (x86)")).resolve("shim.cmd");
    return List.of(Files.writeString(file, "@ECHO off\r\n" + words + " %*\r\n").toString());
  }

  static List<String> awkward() {
    return AWKWARD;
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.MethodSource("awkward")
  void passesAnArgumentThroughABatchFile(String argument) throws Exception {
    assertArrive(shim(), List.of(argument, "last"));
  }
}
