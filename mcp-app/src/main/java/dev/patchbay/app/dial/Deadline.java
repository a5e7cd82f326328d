package dev.patchbay.app.dial;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Bounds a blocking read by closing what it reads from. */
final class Deadline extends Thread {
  private final Closeable target;
  private final Duration patience;
  private final AtomicBoolean decided = new AtomicBoolean();

  private Deadline(Closeable target, Duration patience) {
    super("deadline");
    this.target = target;
    this.patience = patience;
  }

  static Deadline start(Closeable target, Duration patience) {
    Deadline deadline = new Deadline(target, patience);
    deadline.setDaemon(true);
    deadline.start();
    return deadline;
  }

  @Override
  public void run() {
    try {
      sleep(patience);
      if (!decided.getAndSet(true)) {
        target.close();
      }
    } catch (InterruptedException | IOException overAnyway) {
      // Either the read has returned, or the target is closed.
    }
  }

  /** Tells whether the time had not yet run out. */
  boolean cancel() {
    boolean inTime = !decided.getAndSet(true);
    interrupt();
    return inTime;
  }
}
