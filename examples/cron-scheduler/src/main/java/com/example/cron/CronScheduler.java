package com.example.cron;

import dev.patchbay.api.Availability;
import dev.patchbay.api.schedule.DailyJob;
import dev.patchbay.api.schedule.Host;
import dev.patchbay.api.schedule.Installation;
import dev.patchbay.api.schedule.JobName;
import dev.patchbay.api.schedule.JobStatus;
import dev.patchbay.api.schedule.PlannedFile;
import dev.patchbay.api.schedule.ScheduleException;
import dev.patchbay.api.schedule.SchedulerProvider;
import dev.patchbay.api.schedule.SystemProgram;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives each job a shell script, and a line in the user's crontab that runs it. */
public final class CronScheduler implements SchedulerProvider {
  private final Host host;
  private final Crontab crontab;

  /** For Patchbay, which then calls {@link #on}. */
  public CronScheduler() {
    this(Host.ofThisProcess());
  }

  private CronScheduler(Host host) {
    this.host = host;
    this.crontab = new Crontab(host);
  }

  @Override
  public SchedulerProvider on(Host other) {
    return new CronScheduler(other);
  }

  @Override
  public String name() {
    return "cron";
  }

  @Override
  public Availability availability() {
    return SystemProgram.probe(crontab::read);
  }

  @Override
  public List<PlannedFile> plan(DailyJob job) throws ScheduleException {
    return List.of(JobScript.of(host, job.name()).plan(job));
  }

  @Override
  public void install(DailyJob job) throws ScheduleException {
    CronLine line = CronLine.of(job, JobScript.of(host, job.name()).path());
    Installation.run(
        plan(job),
        installation -> {
          installation.writeFiles();
          crontab.put(job.name(), Optional.of(line));
        });
  }

  @Override
  public void uninstall(JobName name) throws ScheduleException {
    crontab.put(name, Optional.empty());
    JobScript.of(host, name).delete();
  }

  @Override
  public JobStatus status(JobName name) throws ScheduleException {
    Optional<CronLine> line = crontab.find(name);
    if (line.isEmpty()) {
      return JobStatus.ABSENT;
    }
    JobScript script = JobScript.of(host, name);
    boolean active = !line.get().isCommentedOut() && script.exists();
    return new JobStatus(
        true,
        active,
        line.get().time().filter(time -> active).map(time -> host.next(time).toInstant()),
        script.lastRun());
  }

  @Override
  public Optional<Path> program(JobName name) throws ScheduleException {
    return JobScript.of(host, name).program();
  }

  @Override
  public List<String> notes(DailyJob job) throws ScheduleException {
    List<String> notes = new ArrayList<>();
    notes.add("The last run's output will be in " + JobScript.of(host, job.name()).log() + ".");
    if (job.catchUp()) {
      notes.add("cron does not make up for a run that it missed while the machine was off.");
    }
    return notes;
  }
}
