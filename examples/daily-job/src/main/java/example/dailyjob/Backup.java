package example.dailyjob;

import dev.patchbay.api.Providers;
import dev.patchbay.api.Variables;
import dev.patchbay.api.schedule.DailyJob;
import dev.patchbay.api.schedule.JobName;
import dev.patchbay.api.schedule.PlannedFile;
import dev.patchbay.api.schedule.SchedulerProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;

/** Shows the files of a daily job. Only "install" and "uninstall" change anything. */
public final class Backup {
  private Backup() {}

  public static void main(String[] args) throws IOException {
    DailyJob job =
        new DailyJob(
            new JobName("example-backup"),
            Path.of("/bin/echo"),
            List.of("backing up 100% of $HOME"), // Text stays text: no shell reads it.
            Map.of(),
            LocalTime.of(4, 30),
            /* catchUp= */ true);

    // With the launchd and Windows modules beside systemd's, this picks the one that works here.
    SchedulerProvider scheduler =
        Providers.select(
            SchedulerProvider.class, SchedulerProvider.SELECTOR, new Variables(System.getenv()));

    switch (args.length == 0 ? "show" : args[0]) {
      case "install" -> scheduler.install(job);
      case "uninstall" -> scheduler.uninstall(job.name());
      default -> {
        for (PlannedFile file : scheduler.plan(job)) {
          System.out.println(scheduler.name() + " would get " + file.path().getFileName());
        }
      }
    }
    System.out.println("installed: " + scheduler.status(job.name()).installed());
  }
}
