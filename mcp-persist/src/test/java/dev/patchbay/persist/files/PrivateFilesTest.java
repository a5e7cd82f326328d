package dev.patchbay.persist.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patchbay.persist.ChildJvm;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class PrivateFilesTest {
  private static final byte[] NEW = "new".getBytes(UTF_8);

  @TempDir Path scratch;

  static final class Once {
    private Once() {}

    public static void main(String[] args) throws IOException {
      PrivateFiles.write(Path.of(args[0]), NEW);
    }
  }

  static final class Forever {
    private Forever() {}

    public static void main(String[] args) throws IOException {
      for (int i = 0; i < 10_000; i++) {
        PrivateFiles.write(
            Path.of(args[0]), String.valueOf(i % 10).repeat(200_000).getBytes(UTF_8));
        System.out.println(i);
      }
    }
  }

  private static void assertSaved(Path file) throws IOException {
    assertThat(Files.getAttribute(file, "unix:mode", NOFOLLOW_LINKS)).isEqualTo(0100600);
    assertThat(file).hasContent("new");
    assertThat(Files.exists(Path.of(file + ".tmp"), NOFOLLOW_LINKS)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "file.tmp"})
  void neverWritesThroughASymlink(String link) throws IOException {
    Path target = Files.writeString(scratch.resolve("target"), "old");
    Files.setAttribute(target, "unix:mode", 0644);
    Files.createSymbolicLink(scratch.resolve(link), target);
    PrivateFiles.write(scratch.resolve("file"), NEW);
    assertSaved(scratch.resolve("file"));
    assertThat(target).hasContent("old");
    assertThat(Files.getAttribute(target, "unix:mode")).isEqualTo(0100644);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "file.tmp"})
  void neverCreatesTheTargetOfADanglingSymlink(String link) throws IOException {
    Files.createSymbolicLink(scratch.resolve(link), scratch.resolve("target"));
    PrivateFiles.write(scratch.resolve("file"), NEW);
    assertSaved(scratch.resolve("file"));
    assertThat(scratch.resolve("target")).doesNotExist();
  }

  @Test
  void replacesALeftoverAndAReadableFile() throws Exception {
    Files.writeString(scratch.resolve("file.tmp"), "a longer leftover");
    Path file = Files.writeString(scratch.resolve("file"), "old");
    Files.setAttribute(file, "unix:mode", 0666);
    PrivateFiles.write(file, NEW);
    assertSaved(file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"000", "777"})
  void setsItsOwnModesWhateverTheUmask(String umask) throws Exception {
    Path file = scratch.resolve("a/b/file");
    ChildJvm.assertSucceeds(ChildJvm.start(umask, Once.class, file.toString()));
    assertSaved(file);
    assertThat(Files.getAttribute(scratch.resolve("a"), "unix:mode")).isEqualTo(040700);
    assertThat(Files.getAttribute(file.getParent(), "unix:mode")).isEqualTo(040700);
  }

  @Test
  void finishesShortWrites() throws Exception {
    ByteArrayOutputStream taken = new ByteArrayOutputStream();
    PrivateFiles.writeFully(
        new WritableByteChannel() {
          @Override
          public int write(ByteBuffer source) {
            taken.write(source.get());
            return 1;
          }

          @Override
          public boolean isOpen() {
            return true;
          }

          @Override
          public void close() {}
        },
        NEW);
    assertThat(taken.toByteArray()).isEqualTo(NEW);
  }

  @Test
  void leavesNoTemporaryFileAfterAFailure() throws Exception {
    Files.createDirectories(scratch.resolve("file/inside"));
    assertThatThrownBy(() -> PrivateFiles.write(scratch.resolve("file"), NEW))
        .isInstanceOf(IOException.class);
    assertThat(scratch.resolve("file.tmp")).doesNotExist();
  }

  @Test
  void showsOnlyWholeFilesWhileAWriterRunsAndAfterItIsKilled() throws Exception {
    Path file = scratch.resolve("file");
    Process writer = ChildJvm.start("022", Forever.class, file.toString());
    try {
      for (int i = 0; i < 20; i++) {
        assertThat(writer.inputReader(UTF_8).readLine()).isNotNull();
        assertThat(Files.readAllBytes(file)).hasSize(200_000);
      }
    } finally {
      writer.destroyForcibly().waitFor();
    }
    assertThat(Files.readString(file).chars().distinct().count()).isOne();
    assertThat(file).hasSize(200_000);
  }
}
