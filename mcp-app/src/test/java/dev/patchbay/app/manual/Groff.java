package dev.patchbay.app.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** The real formatter. */
public final class Groff {
  private static final Path PROGRAM = Path.of("/usr/bin/groff");

  private Groff() {}

  /** A page as a terminal of 80 columns shows it. Fails on any warning. */
  public static String render(String page) throws Exception {
    assumeTrue(
        Files.isExecutable(PROGRAM) || System.getenv("CI") != null, "groff is not installed");
    Process groff =
        new ProcessBuilder(PROGRAM.toString(), "-man", "-ww", "-Tutf8", "-P-cbou").start();
    try (OutputStream in = groff.getOutputStream()) {
      in.write(page.getBytes(UTF_8));
    }
    String text = new String(groff.getInputStream().readAllBytes(), UTF_8);
    assertThat(groff.getErrorStream()).as("warnings about%n%s", page).hasContent("");
    assertThat(groff.waitFor()).isZero();
    return text;
  }
}
