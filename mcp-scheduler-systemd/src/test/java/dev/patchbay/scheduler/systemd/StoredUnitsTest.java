package dev.patchbay.scheduler.systemd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.patchbay.api.Variables;
import dev.patchbay.api.schedule.CommandRunner;
import dev.patchbay.api.schedule.DailyJob;
import dev.patchbay.api.schedule.Host;
import dev.patchbay.api.schedule.JobName;
import dev.patchbay.api.schedule.SchedulerProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredUnitsTest {
  private static final JobName NAME = new JobName("patchbay-sync");

  @Test
  void readsAndReplacesTheJobOfVersionOne(@TempDir Path home) throws Exception {
    Path units = Files.createDirectories(home.resolve(".config/systemd/user"));
    for (String unit : List.of("patchbay-sync.service", "patchbay-sync.timer")) {
      Files.copy(Path.of("src/test/resources/stored", unit), units.resolve(unit));
    }
    CommandRunner timerIsOff =
        (command, variables) ->
            new CommandRunner.Output(command.contains("is-active") ? 3 : 0, "", "");
    SchedulerProvider scheduler =
        new SystemdScheduler()
            .on(
                new Host(
                    new Variables(Map.of("HOME", home.toString())), Clock.systemUTC(), timerIsOff));

    assertThat(scheduler.status(NAME).installed()).isTrue();
    assertThat(scheduler.program(NAME)).contains(Path.of("/opt/patchbay/bin/patchbay"));

    Path moved = Path.of("/usr/bin/patchbay");
    scheduler.install(new DailyJob(NAME, moved, List.of("sync"), Map.of(), LocalTime.NOON, false));
    assertThat(scheduler.program(NAME)).contains(moved);
  }
}
