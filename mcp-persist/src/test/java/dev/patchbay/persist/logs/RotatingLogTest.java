package dev.patchbay.persist.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class RotatingLogTest {
  private final AtomicLong dropped = new AtomicLong();
  @TempDir Path scratch;
  private Path file;
  private RotatingLog log;

  @BeforeEach
  void open() {
    file = scratch.resolve("logs/a.log");
    log = new RotatingLog(file, 8, dropped);
  }

  @AfterEach
  void close() {
    log.close();
  }

  @Test
  void keepsOneOlderPartAndBothPrivate() throws Exception {
    List.of("aaa", "bbb", "ccc", "ddd", "eee").forEach(line -> log.append(List.of(line)));
    assertThat(RotatingLog.olderPart(file)).hasContent("ccc\nddd\n");
    assertThat(file).hasContent("eee\n");
    assertThat(Files.getAttribute(file, "unix:mode"))
        .isEqualTo(Files.getAttribute(RotatingLog.olderPart(file), "unix:mode"))
        .isEqualTo(0100600);
  }

  @Test
  void countsLinesItCannotWriteAndRecovers() throws Exception {
    Files.createFile(file.getParent());
    log.append(List.of("a", "b"));
    Files.delete(file.getParent());
    log.append(List.of("c"));
    assertThat(dropped).hasValue(2);
    assertThat(file).hasContent("c\n");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void leavesNoHalfLineWhenRoomRunsOut() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes =
        System.getProperty("java.class.path")
            + File.pathSeparator
            + System.getProperty("jdk.module.path", "");
    // A limit on the size of files cuts a write short, as a full disk does.
    String limited = "ulimit -f 1 && exec \"$0\" -XX:-UsePerfData -cp \"$@\"";
    Process writer =
        new ProcessBuilder("sh", "-c", limited, java, classes, Writer.class.getName(), "" + file)
            .start();
    assertThat(writer.getInputStream()).hasContent("1");
    assertThat(writer.waitFor()).isZero();
    assertThat(file).hasContent("before\nafter\n");
  }

  /** Appends a long line between two short ones, and prints how many were dropped. */
  static final class Writer {
    private Writer() {}

    public static void main(String[] args) {
      AtomicLong lost = new AtomicLong();
      try (RotatingLog log = new RotatingLog(Path.of(args[0]), RotatingLog.DEFAULT_LIMIT, lost)) {
        List.of("before", "x".repeat(5_000), "after").forEach(line -> log.append(List.of(line)));
      }
      System.out.print(lost);
    }
  }

  @Test
  void neverAppendsThroughASymlink() throws Exception {
    Path target = Files.createFile(scratch.resolve("target"));
    Files.createDirectory(file.getParent());
    Files.createSymbolicLink(file, target);
    log.append(List.of("a"));
    assertThat(target).isEmptyFile();
    assertThat(dropped).hasValue(1);
  }

  @Test
  void startsAgainWhenItsFileIsDeleted() throws Exception {
    log.append(List.of("a"));
    Files.delete(file);
    log.append(List.of("b"));
    assertThat(file).hasContent("b\n");
  }

  @Test
  void takesTheLinesOfAnInterruptedThread() throws Exception {
    Thread.currentThread().interrupt();
    log.append(List.of("a"));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(file).hasContent("a\n");
  }
}
