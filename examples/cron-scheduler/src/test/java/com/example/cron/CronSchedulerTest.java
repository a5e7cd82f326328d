package com.example.cron;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.patchbay.api.schedule.JobStatus;
import dev.patchbay.api.schedule.ScheduleException;
import dev.patchbay.api.schedule.SchedulerProvider;
import dev.patchbay.testkit.SchedulerContract;
import dev.patchbay.testkit.StandInScheduler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The contract that every scheduler passes, and what is cron's own. */
class CronSchedulerTest extends SchedulerContract {
  @Override
  protected SchedulerProvider newProvider() {
    return new CronScheduler();
  }

  @Override
  protected StandInScheduler newStandIn(Path home) {
    return new StandInCron(home);
  }

  private StandInCron cron() {
    return (StandInCron) standIn();
  }

  private SchedulerProvider withStateIn(String folder) {
    return provider(Map.of("XDG_STATE_HOME", home().resolve(folder).toString()));
  }

  @Test
  void keepsTheUsersOtherLinesExactlyAndGoesBeforeTheirSettings() throws Exception {
    String theirs = "\nSHELL=/bin/fish\n# caf\u00e9\r\n\n@daily date +\\%F \t\n\n";
    cron().table = Optional.of(theirs);

    provider().install(job("04:30"));
    provider().install(job("05:00"));
    assertEquals(theirs, cron().table.orElseThrow().split("\n", 2)[1]);

    provider().uninstall(NAME);
    assertEquals(Optional.of(theirs), cron().table);
  }

  @Test
  void leavesAloneACrontabThatItCouldNotWriteBack() throws Exception {
    for (String theirs : List.of("# caf\uFFFD\n", "#".repeat(1 << 20))) {
      cron().table = Optional.of(theirs);

      assertThrows(ScheduleException.class, () -> provider().install(job("04:30")));
      assertEquals(Optional.of(theirs), cron().table);
      assertTrue(Files.notExists(home().resolve(".local")));
    }
  }

  @Test
  void makesNoCrontabJustToRemoveAJob() throws Exception {
    provider().uninstall(NAME);

    assertEquals(Optional.empty(), cron().table);
  }

  @Test
  void theScriptsPathSurvivesBothCronAndTheShell() throws Exception {
    for (String folder : List.of("5% it's", "a\\%b", "a\\\\b\\", "%%\\'$(id) #")) {
      withStateIn(folder).install(job("04:30", folder));

      assertEquals(folder, cron().scheduled(NAME).orElseThrow().command().getLast());
    }
  }

  @Test
  void refusesAPathThatNoLineCanHold() {
    for (String folder : List.of("a\n* * * * * id", ("x".repeat(200) + "/").repeat(5))) {
      assertThrows(ScheduleException.class, () -> withStateIn(folder).install(job("04:30")));
      assertEquals(Optional.empty(), cron().table);
    }
  }

  @Test
  void aLineThatTheUserCommentedOutIsInactive() throws Exception {
    provider().install(job("04:30"));
    cron().table = cron().table.map("#"::concat);

    assertEquals(
        new JobStatus(true, false, Optional.empty(), Optional.empty()), provider().status(NAME));
  }
}
