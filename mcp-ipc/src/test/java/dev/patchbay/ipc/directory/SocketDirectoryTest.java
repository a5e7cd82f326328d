package dev.patchbay.ipc.directory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.patchbay.api.Variables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class SocketDirectoryTest {
  @TempDir Path scratch;

  private static Path resolve(String os, Map<String, String> variables) throws IOException {
    return SocketDirectory.resolve(new Variables(variables), os, new LocalUser(7, "ann")).path();
  }

  private static SocketDirectory at(Path path) throws IOException {
    return new SocketDirectory(path, LocalUser.current());
  }

  private static String mode(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }

  private static void assertRefused(
      SocketDirectory directory, UnsafeDirectoryException.Reason reason) {
    assertThat(catchThrowableOfType(UnsafeDirectoryException.class, directory::create).reason())
        .isEqualTo(reason);
    assertThatThrownBy(directory::verify).hasMessageContaining(directory.path().toString());
  }

  @ParameterizedTest
  @CsvSource({
    "Linux,/s,/h,/x,/t,/s",
    "Mac OS X,/s,/h,/x,/t,/s",
    "Linux,'',/h,/x,/t,/h/run",
    "Mac OS X,'',/h,/x,/t,/h/run",
    "Mac OS X,'','',/x,/t,/t/patchbay",
    "Mac OS X,'','',/x,'',/x/patchbay",
    "Linux,'','',/x,/t,/x/patchbay",
    "Linux,'','','',/t,/t/patchbay-ann",
    "Linux,'','',x,t,/tmp/patchbay-ann",
    "Mac OS X,'','','','',/tmp/patchbay-ann"
  })
  void resolvesInOrderAndSkipsEmptyVariables(
      String os, String chosen, String home, String runtime, String temporary, String expected)
      throws IOException {
    assertThat(
            resolve(
                os,
                Map.of(
                    "PATCHBAY_SOCKET_DIR",
                    chosen,
                    "PATCHBAY_HOME",
                    home,
                    "XDG_RUNTIME_DIR",
                    runtime,
                    "TMPDIR",
                    temporary)))
        .isEqualTo(Path.of(expected));
  }

  @Test
  void refusesARelativeOverride() throws Exception {
    assertThatThrownBy(() -> resolve("Linux", Map.of("PATCHBAY_SOCKET_DIR", "run")))
        .hasMessageContaining("must be an absolute path");
  }

  @Test
  void createsNothingByResolvingOrVerifying() throws Exception {
    assertThat(at(resolve("Linux", Map.of("TMPDIR", scratch.toString()))).verify()).isFalse();
    assertThat(scratch).isEmptyDirectory();
  }

  @Test
  void createsItselfAndItsParentsPrivately() throws Exception {
    at(scratch.resolve("a/b")).create();
    assertThat(List.of(mode(scratch.resolve("a")), mode(scratch.resolve("a/b"))))
        .containsOnly("rwx------");
  }

  @Test
  void letsEveryRacingCreatorSucceed() throws Exception {
    try (ExecutorService pool = Executors.newCachedThreadPool()) {
      for (int round = 0; round < 20; round++) {
        SocketDirectory directory = at(scratch.resolve(round + "/run"));
        CyclicBarrier start = new CyclicBarrier(6);
        Callable<String> create =
            () -> {
              start.await();
              directory.create();
              return mode(directory.path());
            };
        for (Future<String> mode : pool.invokeAll(Collections.nCopies(6, create))) {
          assertThat(mode.get()).isEqualTo("rwx------");
        }
      }
    }
  }

  @Test
  void refusesASymlinkedSocketDirectory() throws Exception {
    Path target = Files.createDirectory(scratch.resolve("target"));
    Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwxr-xr-x"));
    Path link = Files.createSymbolicLink(scratch.resolve("link"), target);
    assertRefused(at(link), UnsafeDirectoryException.Reason.SYMLINK);
    assertRefused(at(link.resolve(".")), UnsafeDirectoryException.Reason.SYMLINK);
    assertThat(mode(target)).isEqualTo("rwxr-xr-x");
  }

  @Test
  void refusesADanglingSymlink() throws Exception {
    assertRefused(
        at(Files.createSymbolicLink(scratch.resolve("link"), scratch.resolve("gone"))),
        UnsafeDirectoryException.Reason.SYMLINK);
    assertThat(scratch.resolve("gone")).doesNotExist();
  }

  @Test
  void refusesAFile() throws Exception {
    assertRefused(
        at(Files.createFile(scratch.resolve("file"))),
        UnsafeDirectoryException.Reason.NOT_A_DIRECTORY);
  }

  @Test
  void refusesTheDirectoryOfAnotherIdWithTheSameName() throws Exception {
    LocalUser me = LocalUser.current();
    assertRefused(
        new SocketDirectory(scratch, new LocalUser(me.id() + 1, me.name())),
        UnsafeDirectoryException.Reason.ANOTHER_OWNER);
  }

  @Test
  void leavesADirectoryThatAllUsersShareAsItIs() throws Exception {
    Files.setAttribute(scratch, "unix:mode", 01777);
    assertRefused(at(scratch), UnsafeDirectoryException.Reason.COMMON_GROUND);
    assertThat(mode(scratch)).isEqualTo("rwxrwxrwx");
  }

  @Test
  void tightensGroupAndOtherBits() throws Exception {
    Files.setAttribute(scratch, "unix:mode", 0775);
    assertThat(at(scratch).verify()).isTrue();
    assertThat(mode(scratch)).isEqualTo("rwx------");
  }
}
