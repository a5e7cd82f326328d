package dev.patchbay.ipc.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patchbay.api.Variables;
import dev.patchbay.api.ipc.AddressInUseException;
import dev.patchbay.api.ipc.IpcConnection;
import dev.patchbay.api.ipc.IpcListener;
import dev.patchbay.api.ipc.IpcProvider;
import dev.patchbay.ipc.directory.LocalUser;
import dev.patchbay.ipc.directory.SocketDirectory;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What takes a second process, most of it under another user id. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class OtherProcessTest {
  private static final int STRANGER = 54_321;

  private final IpcProvider provider = new UnixSocketProvider();
  private final List<Process> children = new ArrayList<>();
  @TempDir Path scratch;

  /** Does one thing with a socket, prints the outcome, and stays until its input ends. */
  static final class Child {
    private Child() {}

    public static void main(String[] args) throws IOException {
      switch (args[0]) {
        case "resolve" -> {
          SocketDirectory directory =
              SocketDirectory.resolve(new Variables(Map.of("TMPDIR", args[1])));
          directory.create();
          System.out.println(directory.path().getFileName());
        }
        case "listen" -> {
          try {
            System.out.println(new UnixSocketProvider().listen(args[1]).reachable());
          } catch (AddressInUseException e) {
            System.out.println(false);
          }
        }
        case "squat" -> {
          try (ServerSocketChannel channel =
              ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            System.out.println(channel.bind(UnixDomainSocketAddress.of(args[1])).isOpen());
            System.in.readAllBytes();
          }
        }
        default -> {
          try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(args[1]))) {
            System.out.println(channel.read(ByteBuffer.allocate(1)));
          }
        }
      }
      System.in.readAllBytes();
    }
  }

  @AfterEach
  void endChildren() throws InterruptedException {
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
  }

  private Process start(List<String> prefix, String classPath, String action, Path path)
      throws IOException {
    List<String> command = new ArrayList<>(prefix);
    command.addAll(
        List.of(
            System.getProperty("java.home") + "/bin/java",
            "--enable-native-access=ALL-UNNAMED",
            "-XX:TieredStopAtLevel=1",
            "-XX:-UsePerfData",
            "-cp",
            classPath,
            Child.class.getName(),
            action,
            path.toString()));
    Process child = new ProcessBuilder(command).directory(scratch.toFile()).start();
    children.add(child);
    return child;
  }

  private Process startStranger(String action, Path path) throws Exception {
    assumeTrue(LocalUser.current().id() == 0, "needs root");
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/setpriv")), "needs setpriv");
    Files.setAttribute(scratch, "unix:mode", 0777);
    // The stranger may not be allowed into the build's own folders.
    List<String> copies = new ArrayList<>();
    for (Class<?> type : List.of(Child.class, SocketDirectory.class, Variables.class)) {
      Path from = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
      Path to = scratch.resolve("classes" + copies.size());
      try (Stream<Path> files = Files.walk(from)) {
        for (Path file : files.toList()) {
          Files.setAttribute(
              Files.copy(file, to.resolve(from.relativize(file))), "unix:mode", 0755);
        }
      }
      copies.add(to.toString());
    }
    List<String> asStranger =
        List.of("/usr/bin/setpriv", "--reuid=" + STRANGER, "--regid=" + STRANGER, "--clear-groups");
    return start(asStranger, String.join(":", copies), action, path);
  }

  private static String outcome(Process child) throws IOException {
    String line = child.inputReader(UTF_8).readLine();
    return line != null ? line : new String(child.getErrorStream().readAllBytes(), UTF_8);
  }

  @Test
  void servesAUserWithNoPasswdEntry() throws Exception {
    assertThat(outcome(startStranger("resolve", scratch))).isEqualTo("patchbay-" + STRANGER);
    Path theirs = scratch.resolve("patchbay-" + STRANGER);
    assertThat(Files.getAttribute(theirs, "unix:mode")).isEqualTo(040700);
    assertThatThrownBy(() -> provider.listen(theirs + "/hub.sock"))
        .hasMessageContaining("belongs to another user");
  }

  @Test
  void hangsUpOnAPeerOfAnotherUser() throws Exception {
    Path socket = scratch.resolve("hub.sock");
    try (IpcListener listener = provider.listen(socket.toString())) {
      Files.setAttribute(socket, "unix:mode", 0666);
      Process stranger = startStranger("dial", socket);
      FutureTask<IpcConnection> accept = new FutureTask<>(listener::accept);
      Thread.ofPlatform().daemon().start(accept);
      assertThat(outcome(stranger)).isEqualTo("-1");
      try (IpcConnection client = provider.dial(socket.toString(), Duration.ZERO).orElseThrow();
          IpcConnection server = accept.get()) {
        client.output().write(7);
        assertThat(server.input().read()).isEqualTo(7);
      }
    }
  }

  @Test
  void refusesAListenerOfAnotherUser() throws Exception {
    Path socket = scratch.resolve("hub.sock");
    assertThat(outcome(startStranger("squat", socket))).isEqualTo("true");
    assertThatThrownBy(() -> provider.dial(socket.toString(), Duration.ZERO))
        .hasMessageContaining("belongs to the user " + STRANGER);
  }

  @Test
  void letsOneRacingProcessWinAndReclaimsItsSocketOnceItIsKilled() throws Exception {
    Path socket = scratch.resolve("hub.sock");
    for (int i = 0; i < 3; i++) {
      start(List.of(), System.getProperty("java.class.path"), "listen", socket);
    }
    assertThat(children)
        .map(OtherProcessTest::outcome)
        .containsExactlyInAnyOrder("true", "false", "false");
    endChildren();
    assertThat(socket).exists();
    try (IpcListener listener = provider.listen(socket.toString())) {
      assertThat(listener.reachable()).isTrue();
    }
  }
}
