package com.example.cron;

import dev.patchbay.api.schedule.DailyJob;
import dev.patchbay.api.schedule.Host;
import dev.patchbay.api.schedule.JobFile;
import dev.patchbay.api.schedule.JobName;
import dev.patchbay.api.schedule.JobStatus;
import dev.patchbay.api.schedule.PlannedFile;
import dev.patchbay.api.schedule.ScheduleException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The script that runs a job, and the output and exit code that it leaves. A crontab's line has no
 * room for a long PATH, and cron itself remembers no run.
 */
record JobScript(Path folder, JobName name) {
  private static final Pattern PROGRAM = Pattern.compile("(?m)^  exec ('.+') \\\\$");

  static JobScript of(Host host, JobName name) throws ScheduleException {
    Path state =
        host.variables().folder("XDG_STATE_HOME").orElse(host.home().resolve(".local/state"));
    if (state.toString().chars().anyMatch(Character::isISOControl)) {
      throw new ScheduleException(
          "unschedulable",
          "the state folder's path holds a line break or a control character",
          "set XDG_STATE_HOME to a folder without one");
    }
    return new JobScript(state.resolve("patchbay-cron"), name);
  }

  Path path() {
    return folder.resolve(name + ".sh");
  }

  Path log() {
    return folder.resolve(name + ".log");
  }

  private Path exitCode() {
    return folder.resolve(name + ".exit");
  }

  /** A {@link DailyJob} holds no line break, so each of its words stays on its line. */
  PlannedFile plan(DailyJob job) {
    String log = Shell.quote(log().toString());
    List<String> lines = new ArrayList<>();
    lines.add("# " + PlannedFile.STAMP);
    lines.add("(umask 077 && : >" + log + ")");
    lines.add("(");
    job.variables()
        .forEach((key, value) -> lines.add("  export " + key + "=" + Shell.quote(value)));
    lines.add("  exec " + Shell.quote(job.program().toString()) + " \\");
    job.arguments().forEach(argument -> lines.add("    " + Shell.quote(argument) + " \\"));
    lines.add("    </dev/null");
    lines.add(") >" + log + " 2>&1");
    lines.add("echo $? >" + Shell.quote(exitCode().toString()));
    return new PlannedFile(path(), String.join("\n", lines) + "\n");
  }

  boolean exists() {
    return new JobFile(path()).exists();
  }

  Optional<Path> program() throws ScheduleException {
    return PROGRAM
        .matcher(new JobFile(path()).text())
        .results()
        .findFirst()
        .map(found -> Path.of(Shell.unquote(found.group(1))));
  }

  Optional<JobStatus.Run> lastRun() throws ScheduleException {
    return Optional.of(new JobFile(exitCode()).text().strip())
        .filter(code -> code.matches("[0-9]{1,3}"))
        .map(code -> JobStatus.Run.exited(Integer.parseInt(code)));
  }

  void delete() throws ScheduleException {
    for (Path file : List.of(path(), log(), exitCode())) {
      new JobFile(file).delete();
    }
  }
}
