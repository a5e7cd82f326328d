package com.example.cron;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patchbay.api.schedule.DailyJob;
import dev.patchbay.api.schedule.JobName;
import dev.patchbay.api.schedule.ScheduleException;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of a crontab, without its line feed. */
record CronLine(String text) {
  /** Debian's cron refuses a longer command, and others cut it short. */
  private static final int MAX_BYTES = 998;

  private static final Pattern DAILY =
      Pattern.compile("\\s*([0-5]?[0-9])\\s+([01]?[0-9]|2[0-3])(\\s+\\*){3}\\s");

  /** The line that runs a job's script. The shell takes the mark at its end for a comment. */
  static CronLine of(DailyJob job, Path script) throws ScheduleException {
    String command = "/bin/sh " + quote(script.toString()) + mark(job.name());
    if (command.getBytes(UTF_8).length > MAX_BYTES) {
      throw new ScheduleException(
          "unschedulable",
          "the path " + script + " is too long for a crontab",
          "set XDG_STATE_HOME to a folder with a shorter path");
    }
    return new CronLine(job.time().getMinute() + " " + job.time().getHour() + " * * * " + command);
  }

  /**
   * cron ends a command at a bare %, even between quotes. Some crons also take two backslashes for
   * one, so an empty string follows each.
   */
  private static String quote(String word) {
    return Shell.quote(word).replace("\\", "\\''").replace("%", "'\\%'");
  }

  private static String mark(JobName name) {
    return " # patchbay-job:" + name;
  }

  boolean belongsTo(JobName name) {
    return text.stripTrailing().endsWith(mark(name));
  }

  boolean isCommentedOut() {
    return text.stripLeading().startsWith("#");
  }

  /** Empty if the user has made it anything but one time a day. */
  Optional<LocalTime> time() {
    Matcher daily = DAILY.matcher(text);
    return daily.lookingAt()
        ? Optional.of(
            LocalTime.of(Integer.parseInt(daily.group(2)), Integer.parseInt(daily.group(1))))
        : Optional.empty();
  }
}
