package com.example.cron;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Variables;
import dev.patchbay.api.schedule.CommandFailedException;
import dev.patchbay.api.schedule.CommandRunner;
import dev.patchbay.api.schedule.Host;
import dev.patchbay.api.schedule.JobName;
import dev.patchbay.api.schedule.ScheduleException;
import dev.patchbay.api.schedule.SystemProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The user's crontab, of which only the lines of Patchbay's jobs are ever changed. */
final class Crontab {
  private final SystemProgram program;

  Crontab(Host host) {
    Map<String, String> variables = new HashMap<>(host.variables().all());
    // An absent crontab is told from a failure by its message.
    variables.put("LC_ALL", "C");
    // With this, Debian's crontab prints a header that it would then add again.
    variables.remove("CRONTAB_NOHEADER");
    program =
        new SystemProgram(
            host.runner(),
            new Variables(variables),
            List.of("crontab"),
            "check that \"crontab -l\" works for this user");
  }

  String read() throws ScheduleException {
    try {
      return program.run("-l");
    } catch (CommandFailedException e) {
      // Taking any other failure for an empty table would erase the user's lines.
      if (e.exitCode() == 1 && e.stderr().contains("no crontab for")) {
        return "";
      }
      throw e;
    }
  }

  Optional<CronLine> find(JobName name) throws ScheduleException {
    return lines(read()).filter(line -> line.belongsTo(name)).findFirst();
  }

  /**
   * Replaces or removes a job's line. It goes first, where the user's settings of SHELL, HOME and
   * CRON_TZ do not reach it.
   */
  void put(JobName name, Optional<CronLine> own) throws ScheduleException {
    String before = read();
    List<CronLine> after =
        Stream.concat(own.stream(), lines(before).filter(line -> !line.belongsTo(name))).toList();
    if (after.equals(lines(before).toList())) {
      return;
    }
    if (before.indexOf('\uFFFD') >= 0
        || before.getBytes(UTF_8).length >= CommandRunner.MAX_OUTPUT) {
      throw new ScheduleException(
          "unreadable_crontab",
          "the crontab is not UTF-8 or is over 1 MiB, so its other lines could not be kept",
          "correct that with \"crontab -e\"; it was left as it is");
    }
    write(after.stream().map(line -> line.text() + "\n").collect(Collectors.joining()));
  }

  /** Only a line feed ends a line for cron. */
  private static Stream<CronLine> lines(String table) {
    String body = table.endsWith("\n") ? table.substring(0, table.length() - 1) : table;
    return table.isEmpty() ? Stream.empty() : Stream.of(body.split("\n", -1)).map(CronLine::new);
  }

  private void write(String table) throws ScheduleException {
    try {
      Path file = Files.createTempFile("crontab", "");
      try {
        program.run(Files.writeString(file, table).toString());
      } finally {
        file.toFile().delete();
      }
    } catch (ScheduleException e) {
      throw e;
    } catch (IOException e) {
      throw new ScheduleException(
          "job_file",
          "the new crontab cannot be written: " + PatchbayException.reason(e),
          "make room in the folder for temporary files",
          e);
    }
  }
}
