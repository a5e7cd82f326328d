package com.example.cron;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patchbay.api.Variables;
import dev.patchbay.api.schedule.JobName;
import dev.patchbay.testkit.StandInScheduler;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plays crontab(1), reads the table as crontab(5) says, and has a real shell run the command. */
final class StandInCron implements StandInScheduler {
  private static final Set<String> OF_THE_SHELL = Set.of("PWD", "OLDPWD", "SHLVL", "_");

  private final Path home;

  /** Empty for a user who has no crontab. */
  Optional<String> table = Optional.empty();

  StandInCron(Path home) {
    this.home = home;
  }

  @Override
  public Output run(List<String> command, Variables variables) throws IOException {
    if (command.equals(List.of("crontab", "-l"))) {
      return table
          .map(text -> new Output(0, text, ""))
          .orElse(new Output(1, "", "no crontab for user\n"));
    }
    String given = Files.readString(Path.of(command.get(1)));
    if (!given.isEmpty() && !given.endsWith("\n")) {
      return new Output(1, "", "new crontab file is missing newline before EOF");
    }
    table = Optional.of(given);
    return new Output(0, "", "");
  }

  @Override
  public Optional<Scheduled> scheduled(JobName name) throws IOException {
    Optional<String[]> fields = fields(name);
    if (fields.isEmpty()) {
      return Optional.empty();
    }
    List<Path> before = files();
    List<String> printed = start(fields.get()[5], 0);
    for (Path file : files()) {
      if (!before.contains(file)) {
        Files.delete(file);
      }
    }
    int end = 1 + Integer.parseInt(printed.getFirst());
    Map<String, String> variables =
        printed.subList(end, printed.size()).stream()
            .map(line -> line.split("=", 2))
            .filter(pair -> !OF_THE_SHELL.contains(pair[0]))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    LocalTime time =
        LocalTime.of(Integer.parseInt(fields.get()[1]), Integer.parseInt(fields.get()[0]));
    return Optional.of(new Scheduled(printed.subList(1, end), variables, time));
  }

  @Override
  public boolean finishRun(JobName name, int exitCode) {
    try {
      start(fields(name).orElseThrow()[5], exitCode);
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Optional<String[]> fields(JobName name) {
    return table
        .orElse("")
        .lines()
        .filter(line -> line.endsWith(":" + name) && !line.startsWith("#"))
        .map(line -> line.split(" +", 6))
        .findFirst();
  }

  private List<String> start(String field, int exitCode) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("/bin/sh");
    builder.environment().clear();
    Process shell = builder.start();
    try (OutputStream in = shell.getOutputStream()) {
      in.write(harness(commandIn(field), exitCode).getBytes(UTF_8));
    }
    String printed = new String(shell.getInputStream().readAllBytes(), UTF_8);
    shell.onExit().join();
    return printed.lines().toList();
  }

  /** Runs the command's script, but where it would start the program, prints what it would get. */
  private static String harness(String command, int exitCode) {
    return """
      report() { { printf '%%s\\n' "$#" "$@"; /usr/bin/env; } >&3; exit %d; }
      alias exec=report
      set -- %s
      [ "$1 $#" = '/bin/sh 2' ] && . "$2" 3>&1
      """
        .formatted(exitCode, command);
  }

  /** A bare % ends the command. A backslash escapes a %, and in Debian's cron also a backslash. */
  private static String commandIn(String field) {
    StringBuilder command = new StringBuilder();
    for (int i = 0; i < field.length() && field.charAt(i) != '%'; i++) {
      if (field.startsWith("\\%", i) || field.startsWith("\\\\", i)) {
        i++;
      }
      command.append(field.charAt(i));
    }
    return command.toString();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(home)) {
      return all.toList();
    }
  }
}
