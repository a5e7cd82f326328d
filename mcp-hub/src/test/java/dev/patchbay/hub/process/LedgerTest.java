package dev.patchbay.hub.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patchbay.persist.files.StateFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
  @Test
  @EnabledOnOs(OS.LINUX)
  void aSuccessorEndsATreeThatCouldNotBeSaved(@TempDir Path folder) throws Exception {
    StateFile file = new StateFile(folder.resolve("processes.json"), 1);
    // A folder in the place of its temporary file makes each save fail, as a full disk does.
    Files.createDirectories(folder.resolve("processes.json.tmp/obstacle"));
    String mark = "test" + ProcessHandle.current().pid();
    ProcessBuilder builder = new ProcessBuilder("sleep", "600");
    builder.environment().put(ProcessTree.MARK, mark);
    Process server = builder.start();
    try {
      new Ledger(file).enter(server.pid(), mark);
      assertThat(file.path()).doesNotExist();

      new Ledger(file).endLeftovers();

      assertThat(server.waitFor(30, TimeUnit.SECONDS)).isTrue();
      assertThat(new UnsavedMarks(file.path()).all()).isEmpty();
    } finally {
      server.destroyForcibly();
    }
  }
}
