package dev.patchbay.app.serve;

import dev.patchbay.app.dial.HubStarter;
import dev.patchbay.app.dial.Invocation;
import dev.patchbay.app.dial.Outcome;
import dev.patchbay.hub.HubServer;
import dev.patchbay.hub.HubSettings;
import dev.patchbay.hub.control.Control;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.persist.logs.RotatingLog;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Runs the hub in this process. */
public final class Serve {
  private static final Duration SHUTDOWN_PATIENCE = Duration.ofSeconds(20);

  private Serve() {}

  /** Runs a hub that a client started. What it prints is read by {@link HubStarter}. */
  public static int onDemand(Invocation invocation) {
    try {
      Detach.fromStarter();
      run(invocation, true, Front.NONE, address -> System.err.println(HubStarter.READY));
      return Outcome.SUCCESS;
    } catch (IOException | InterruptedException e) {
      System.err.println(Control.toJson(Outcome.problemOf(e)));
      return Outcome.FAILURE;
    }
  }

  /**
   * Runs a hub until it is stopped or the process is signalled.
   *
   * @param front opened once there is a hub, and closed after it
   * @param listening told the address once the hub takes connections
   */
  public static void run(
      Invocation invocation, boolean onDemand, Front front, Consumer<String> listening)
      throws IOException, InterruptedException {
    CountDownLatch ended = new CountDownLatch(1);
    try (front) {
      HubServer server = start(invocation, onDemand);
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stopAndWait(server, ended)));
      try {
        front.open(server.switchboard());
      } catch (IOException | RuntimeException e) {
        server.requestStop();
        server.run(); // Only to give up the socket and the lock.
        throw e;
      }
      ImageWatch.start(invocation.launcher(), server::imageReplaced);
      HeapTrim.start();
      listening.accept(server.address());
      server.run();
    } finally {
      ended.countDown();
    }
  }

  private static HubServer start(Invocation invocation, boolean onDemand) throws IOException {
    Folders folders = invocation.folders();
    AtomicLong dropped = new AtomicLong();
    HubLogger.writeTo(
        new RotatingLog(folders.hubLog(), RotatingLog.DEFAULT_LIMIT, dropped), !onDemand);
    return HubServer.start(
        new HubSettings(
            folders,
            invocation.variables(),
            invocation.version(),
            onDemand,
            System::nanoTime,
            dropped),
        invocation.ipc());
  }

  private static void stopAndWait(HubServer server, CountDownLatch ended) {
    server.requestStop();
    try {
      ended.await(SHUTDOWN_PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
