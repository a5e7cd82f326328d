package dev.patchbay.protocol.stream;

import dev.patchbay.protocol.json.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A bounded queue of lines with a thread that writes them, so that a peer that stops reading blocks
 * nobody. Any thread may call it; its own monitor guards the queue.
 */
public final class Outbox {

  /** What a queued line costs beyond its bytes, so that tiny lines are bounded too. */
  private static final int OVERHEAD = 512;

  private final FrameWriter writer;
  private final Closeable target;
  private final Budget budget;
  private final long capacity;
  private final Deque<Json> queue = new ArrayDeque<>();
  private final CountDownLatch done = new CountDownLatch(1);
  private long backlog;
  private boolean accepting = true;

  private Outbox(OutputStream out, Closeable target, Budget budget, long capacity) {
    this.writer = new FrameWriter(out);
    this.target = target;
    this.budget = budget;
    this.capacity = capacity;
  }

  /**
   * Starts the writing thread.
   *
   * @param target closed by that thread after the last line, or when a write fails
   */
  public static Outbox start(
      String name, OutputStream out, Closeable target, Budget budget, long capacity) {
    Outbox outbox = new Outbox(out, target, budget, capacity);
    Thread.ofPlatform().daemon().name(name).start(outbox::drain);
    return outbox;
  }

  /** Queues a line, unless the queue is full or finished. Never blocks. */
  public synchronized boolean offer(Json json) {
    if (!accepting || backlog >= capacity) {
      return false;
    }
    queue.add(json);
    backlog += cost(json);
    budget.take(cost(json));
    notifyAll();
    return true;
  }

  /** The bytes that are queued or being written. */
  public synchronized long backlog() {
    return backlog;
  }

  public synchronized boolean isOpen() {
    return accepting;
  }

  /** The bytes that the peer has taken so far. */
  public long written() {
    return writer.written();
  }

  /** Takes no more lines. Those that are queued are still written. */
  public synchronized void finish() {
    accepting = false;
    notifyAll();
  }

  /** Takes no more lines, and drops those that are queued. */
  public synchronized void abandon() {
    finish();
    queue.clear();
    budget.release(backlog);
    backlog = 0;
  }

  /** Waits for the writing thread to end, and tells whether it did. */
  public boolean awaitEnd(Duration patience) throws InterruptedException {
    return done.await(patience.toNanos(), TimeUnit.NANOSECONDS);
  }

  private void drain() {
    try (target) {
      while (writeNext()) {
        if (isEmpty()) {
          writer.flush();
        }
      }
    } catch (IOException | InterruptedException peerIsGone) {
      // Whoever reads from this peer notices too, and knows more about why.
    } finally {
      abandon();
      done.countDown();
    }
  }

  // A method of its own, so that no variable keeps a large line alive while the thread waits.
  private boolean writeNext() throws IOException, InterruptedException {
    Json json = awaitFirst();
    if (json == null) {
      return false;
    }
    writer.write(json);
    removeFirst();
    return true;
  }

  private synchronized @Nullable Json awaitFirst() throws InterruptedException {
    while (queue.isEmpty() && accepting) {
      wait();
    }
    return queue.peek();
  }

  private synchronized void removeFirst() {
    Json json = queue.poll();
    if (json != null) {
      backlog -= cost(json);
      budget.release(cost(json));
    }
  }

  private synchronized boolean isEmpty() {
    return queue.isEmpty();
  }

  private static long cost(Json json) {
    return (long) json.size() + OVERHEAD;
  }
}
