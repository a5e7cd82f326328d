package dev.patchbay.ipc.socket;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.patchbay.api.Variables;
import dev.patchbay.api.ipc.AddressInUseException;
import dev.patchbay.api.ipc.IpcListener;
import dev.patchbay.api.ipc.IpcProvider;
import dev.patchbay.ipc.directory.LocalUser;
import dev.patchbay.ipc.directory.SocketDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What macOS does to a socket's path, on any POSIX system. */
class MacPathsTest {
  private static final String MAC = "Mac OS X";

  @TempDir Path scratch;

  @Test
  void fitsEverySlotIntoTheUsualTemporaryFolder() throws Exception {
    Variables variables =
        new Variables(Map.of("TMPDIR", "/var/folders/zz/" + "x".repeat(30) + "/T/"));
    Path folder = SocketDirectory.resolve(variables, MAC, new LocalUser(501, "ann")).path();
    assertThat(UnixSocketProvider.checkLength(folder.resolve("session-9999.sock"), MAC))
        .hasToString("/var/folders/zz/" + "x".repeat(30) + "/T/patchbay/session-9999.sock");
  }

  @Test
  void countsBytesAgainstTheShorterLimit() throws Exception {
    Path longest = Path.of("/" + "s".repeat(101));
    UnixSocketProvider.checkLength(longest, MAC);
    UnixSocketProvider.checkLength(Path.of(longest + "s"), "Linux");
    assertThatThrownBy(() -> UnixSocketProvider.checkLength(Path.of(longest + "s"), MAC))
        .hasMessageContaining("103 bytes, and the limit is 102");
  }

  @Test
  void reachesOneSocketThroughVarAndThroughPrivateVar() throws Exception {
    Path real = Files.createDirectories(scratch.resolve("private/var"));
    Path link = Files.createSymbolicLink(scratch.resolve("var"), real);
    IpcProvider provider = new UnixSocketProvider();
    Variables linked = new Variables(Map.of("PATCHBAY_SOCKET_DIR", link + "/p"));
    Variables direct = new Variables(Map.of("PATCHBAY_SOCKET_DIR", real + "/p"));
    try (IpcListener listener = provider.listen(provider.address("hub", linked))) {
      String other = provider.address("hub", direct);
      provider.dial(other, Duration.ofSeconds(10)).orElseThrow().close();
      assertThatThrownBy(() -> provider.listen(other)).isInstanceOf(AddressInUseException.class);
      assertThat(provider.names(direct)).containsExactly("hub");
      assertThat(listener.reachable()).isTrue();
    }
  }
}
