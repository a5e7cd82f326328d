package dev.patchbay.ipc.slots;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patchbay.api.Variables;
import dev.patchbay.api.ipc.IpcConnection;
import dev.patchbay.ipc.socket.UnixSocketProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SlotsTest {
  private static final Slot.Handler ECHO = peer -> peer.input().transferTo(peer.output());

  private final List<Process> children = new CopyOnWriteArrayList<>();
  @TempDir Path scratch;
  private Path folder;
  private Slots slots;

  /** Claims so many slots at once when it reads a line, and exits in the way of the next. */
  static final class Claimant {
    private Claimant() {}

    public static void main(String[] args) throws IOException {
      Slots slots = Slots.current();
      BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      System.out.println("ready");
      in.readLine();
      System.out.println(
          IntStream.range(0, Integer.parseInt(args[0]))
              .parallel()
              .mapToObj(turn -> claim(slots))
              .collect(Collectors.joining(" ")));
      if ("exit".equals(in.readLine())) {
        System.exit(0);
      }
    }

    private static String claim(Slots slots) {
      try {
        return Integer.toString(slots.claim(peer -> {}).number());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  @BeforeEach
  void useScratch() {
    folder = scratch.resolve("run");
    slots =
        new Slots(
            new UnixSocketProvider(),
            new Variables(Map.of("PATCHBAY_SOCKET_DIR", folder.toString())));
  }

  @AfterEach
  void endChildren() throws InterruptedException {
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
  }

  /** Has each of so many new processes claim {@code each} slots, all at the same moment. */
  private Map<Process, List<Integer>> claimElsewhere(int processes, int each) throws IOException {
    List<Process> started = new ArrayList<>();
    for (int i = 0; i < processes; i++) {
      ProcessBuilder builder =
          new ProcessBuilder(
              System.getProperty("java.home") + "/bin/java",
              "--enable-native-access=ALL-UNNAMED",
              "-XX:TieredStopAtLevel=1",
              "-cp",
              System.getProperty("java.class.path"),
              Claimant.class.getName(),
              Integer.toString(each));
      builder.environment().put("PATCHBAY_SOCKET_DIR", folder.toString());
      started.add(builder.redirectError(scratch.resolve("err").toFile()).start());
      children.add(started.getLast());
    }
    for (Process child : started) {
      assertThat(child.inputReader(UTF_8).readLine()).isEqualTo("ready");
    }
    for (Process child : started) {
      tell(child, "go");
    }
    Map<Process, List<Integer>> claimed = new LinkedHashMap<>();
    for (Process child : started) {
      claimed.put(
          child,
          Stream.of(child.inputReader(UTF_8).readLine().split(" ")).map(Integer::valueOf).toList());
    }
    return claimed;
  }

  private static void tell(Process child, String line) throws IOException {
    child.getOutputStream().write((line + "\n").getBytes(UTF_8));
    child.getOutputStream().flush();
  }

  private static List<Integer> all(Map<Process, List<Integer>> claimed) {
    return claimed.values().stream().flatMap(List::stream).sorted().toList();
  }

  private void assertEchoes(int number) throws IOException {
    try (IpcConnection connection = slots.dial(number, Duration.ofSeconds(30)).orElseThrow()) {
      connection.output().write(new byte[] {1, 2});
      assertThat(connection.input().readNBytes(2)).containsExactly(1, 2);
    }
  }

  @Test
  void givesFiftyClaimsFiftySlotsAndReusesJustThoseOfAKilledProcess() throws Exception {
    Map<Process, List<Integer>> claimed = claimElsewhere(2, 25);
    assertThat(all(claimed)).isEqualTo(IntStream.rangeClosed(1, 50).boxed().toList());
    Process killed = children.getFirst();
    killed.destroyForcibly().waitFor();

    List<Integer> reused = all(claimElsewhere(2, 13));

    assertThat(reused.subList(0, 25)).containsExactlyInAnyOrderElementsOf(claimed.get(killed));
    assertThat(reused.getLast()).isEqualTo(51);
  }

  @Test
  void neverReclaimsAStoppedProcessWhoseBacklogIsFull() throws Exception {
    claimElsewhere(1, 1);
    long pid = children.getFirst().pid();
    assertThat(new ProcessBuilder("sh", "-c", "kill -STOP " + pid).start().waitFor()).isZero();
    try (IpcConnection first = slots.dial(1, Duration.ZERO).orElseThrow()) {
      assertThat(first.peerPid()).hasValue(pid);
      assumeTrue(System.getProperty("os.name").equals("Linux"), "elsewhere a full backlog refuses");
      assertThatThrownBy(
              () -> {
                while (true) {
                  slots.dial(1, Duration.ZERO).orElseThrow().close();
                }
              })
          .hasMessageContaining("takes no connection");
      assertThat(first.peerPid()).as("asking does not block").isEmpty();
    }

    slots.removeIfDead(1);
    try (Slot slot = slots.claim(ECHO)) {
      assertThat(slot.number()).isEqualTo(2);
      assertThat(slots.numbers()).containsExactly(1, 2);
    }
  }

  @Test
  void anOrderlyExitRemovesTheSocketAndACrashLeavesOneThatCanBeRemoved() throws Exception {
    Map<Process, List<Integer>> claimed = claimElsewhere(4, 1);
    tell(children.get(0), "return");
    tell(children.get(1), "exit");
    children.get(2).toHandle().destroy();
    children.get(3).destroyForcibly();
    for (Process child : children) {
      child.waitFor();
    }

    assertThat(slots.numbers()).isEqualTo(claimed.get(children.get(3)));
    slots.removeIfDead(slots.numbers().getFirst());
    assertThat(slots.numbers()).isEmpty();
  }

  @Test
  void comesBackUnderItsNumberWhenTheDirectoryIsDeleted() throws Exception {
    Slot lower = slots.claim(ECHO);
    try (Slot slot = slots.claim(ECHO)) {
      lower.close();
      Files.move(folder, scratch.resolve("deleted"));
      while (slots.dial(2, Duration.ofSeconds(30)).map(SlotsTest::hangUp).isEmpty()) {
        Thread.sleep(20);
      }
      assertEchoes(2);
      assertThat(slot.number()).isEqualTo(2);
    }
    assertThat(slots.numbers()).isEmpty();
  }

  private static boolean hangUp(IpcConnection connection) {
    try (connection) {
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void servesOnlyPeersThatSpeakAndHangsUpOnThemWhenClosed() throws Exception {
    AtomicInteger served = new AtomicInteger();
    Slot slot =
        slots.claim(
            peer -> {
              served.incrementAndGet();
              ECHO.serve(peer);
            });
    slots.dial(1, Duration.ZERO).orElseThrow().close();
    try (IpcConnection silent = slots.dial(1, Duration.ZERO).orElseThrow()) {
      assertEchoes(1);
      slot.close();
      assertThat(silent.input().read()).isEqualTo(-1);
    }
    assertThat(served).hasValue(1);
  }

  @Test
  void stopsWaitingForTheLockOnceTheNameIsTaken() throws Exception {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "needs /proc");
    Files.createDirectory(folder);
    Path lockFile = Files.createFile(folder.resolve(".lock")).toRealPath();
    FutureTask<Map<Process, List<Integer>>> claiming = new FutureTask<>(() -> claimElsewhere(1, 1));
    try (ServerSocketChannel winner = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      try (FileChannel lock = FileChannel.open(lockFile, StandardOpenOption.WRITE)) {
        lock.lock();
        Thread.ofPlatform().daemon().start(claiming);
        while (children.isEmpty() || !hasOpen(children.getFirst(), lockFile)) {
          Thread.sleep(20);
        }
        winner.bind(UnixDomainSocketAddress.of(slots.address(1)));
        winner.accept().close(); // It looks, though the lock is still held.
      }
      assertThat(all(claiming.get())).containsExactly(2);
    }
  }

  private static boolean hasOpen(Process process, Path file) throws IOException {
    try (DirectoryStream<Path> open =
        Files.newDirectoryStream(Path.of("/proc/" + process.pid() + "/fd"))) {
      for (Path descriptor : open) {
        if (Files.readSymbolicLink(descriptor).equals(file)) {
          return true;
        }
      }
    } catch (NoSuchFileException closedMeanwhile) {
      // The caller asks again.
    }
    return false;
  }

  @Test
  void passesOverAStrayFileAndLeavesItAlone() throws Exception {
    Files.createDirectory(folder);
    Path stray = Files.writeString(folder.resolve("session-1.sock"), "mine");
    Files.createFile(folder.resolve("session-01.sock"));
    try (Slot slot = slots.claim(ECHO)) {
      assertThat(slot.number()).isEqualTo(2);
      assertThat(slots.numbers()).containsExactly(1, 2);
    }
    assertThat(stray).hasContent("mine");
  }
}
