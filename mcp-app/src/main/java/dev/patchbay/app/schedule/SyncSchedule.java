package dev.patchbay.app.schedule;

import dev.patchbay.api.Availability;
import dev.patchbay.api.Nearest;
import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Provider;
import dev.patchbay.api.Providers;
import dev.patchbay.api.schedule.DailyJob;
import dev.patchbay.api.schedule.Host;
import dev.patchbay.api.schedule.JobStatus;
import dev.patchbay.api.schedule.PlannedFile;
import dev.patchbay.api.schedule.SchedulerProvider;
import dev.patchbay.app.dial.Invocation;
import dev.patchbay.app.dial.UsageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The daily {@code sync}, in the scheduler that the user named or that the machine has. */
public final class SyncSchedule {

  /** A job in one scheduler's terms. */
  public record Plan(String provider, DailyJob job, List<PlannedFile> files, List<String> notes) {}

  /** What one scheduler knows of the job. */
  public record Report(String provider, JobStatus status) {}

  private final Invocation invocation;
  private final List<SchedulerProvider> found = new ArrayList<>();
  private final Optional<String> wanted;

  /** With a null name, {@code PATCHBAY_SCHEDULER} or else the machine decides. */
  public SyncSchedule(Invocation invocation, @Nullable String provider) {
    this.invocation = invocation;
    this.wanted =
        Optional.ofNullable(provider)
            .or(() -> invocation.variables().get(SchedulerProvider.SELECTOR));
    Host host = Host.of(invocation.variables());
    Providers.all(SchedulerProvider.class).forEach(each -> found.add(each.on(host)));
    found.sort(
        Comparator.comparing((SchedulerProvider each) -> !isNative(each))
            .thenComparing(Provider::name));
  }

  /** Touches nothing and runs nothing, so the scheduler need not be available. */
  public Plan plan(SyncTime time) throws PatchbayException {
    return plan(candidates().getFirst(), time);
  }

  public Plan install(SyncTime time) throws PatchbayException {
    String cron = SyncJob.cronLine(SyncJob.of(invocation, time, true));
    SchedulerProvider provider =
        available(
            "run the sync daily by other means, such as this line in \"crontab -e\": " + cron);
    Plan plan = plan(provider, time);
    provider.install(plan.job());
    return plan;
  }

  public Report status() throws PatchbayException {
    SchedulerProvider provider = holder();
    return new Report(provider.name(), provider.status(SyncJob.NAME));
  }

  /** The program that the installed job runs; empty if that is not known. */
  public Optional<Path> program() throws PatchbayException {
    return holder().program(SyncJob.NAME);
  }

  /** Whether there is a scheduler to ask. */
  public boolean isAvailable() throws PatchbayException {
    return candidates().stream().anyMatch(provider -> provider.availability().available());
  }

  /** Returns how the job stood before. */
  public Report uninstall() throws PatchbayException {
    SchedulerProvider provider = holder();
    JobStatus before = provider.status(SyncJob.NAME);
    provider.uninstall(SyncJob.NAME);
    return new Report(provider.name(), before);
  }

  private Plan plan(SchedulerProvider provider, SyncTime time) throws PatchbayException {
    DailyJob job = SyncJob.of(invocation, time, provider.setsVariables());
    return new Plan(provider.name(), job, provider.plan(job), provider.notes(job));
  }

  private SchedulerProvider holder() throws PatchbayException {
    return available(
        "run this in a session of your own login; a sync that you gave to cron is in \"crontab -e\"");
  }

  private SchedulerProvider available(String instead) throws PatchbayException {
    StringBuilder reasons = new StringBuilder();
    for (SchedulerProvider provider : candidates()) {
      Availability availability = provider.availability();
      if (availability.available()) {
        return provider;
      }
      reasons.append("\n  ").append(provider.name()).append(": ").append(availability.reason());
    }
    throw new PatchbayException(
        "no_scheduler",
        (wanted.isPresent() ? "that scheduler is not available" : "no scheduler is available")
            + reasons,
        instead);
  }

  /** The one that was named, or else all, with this system's own first. */
  private List<SchedulerProvider> candidates() throws UsageException {
    List<SchedulerProvider> fitting =
        found.stream().filter(each -> wanted.orElse(each.name()).equals(each.name())).toList();
    if (fitting.isEmpty()) {
      List<String> names = found.stream().map(Provider::name).toList();
      throw new UsageException(
          "there is no scheduler named \"" + wanted.orElse("") + "\"",
          Nearest.hint(wanted.orElse(""), names)
              + "--provider and "
              + SchedulerProvider.SELECTOR
              + " take one of: "
              + String.join(", ", names));
    }
    return fitting;
  }

  private static boolean isNative(SchedulerProvider provider) {
    return provider.isNativeTo(System.getProperty("os.name", ""));
  }
}
