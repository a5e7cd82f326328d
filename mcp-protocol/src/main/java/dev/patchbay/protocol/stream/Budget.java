package dev.patchbay.protocol.stream;

import java.util.concurrent.atomic.AtomicLong;

/** A limit on the bytes that many readers and queues hold together. Any thread may use it. */
public final class Budget {
  private final long limit;
  private final AtomicLong used = new AtomicLong();

  public Budget(long limit) {
    this.limit = limit;
  }

  public static Budget unlimited() {
    return new Budget(Long.MAX_VALUE);
  }

  /** Takes the bytes only if they fit. */
  public boolean tryTake(long bytes) {
    // Adding first and taking back would let others see, for a moment, a budget that is exceeded.
    long before = used.getAndUpdate(now -> bytes <= limit - now ? now + bytes : now);
    return bytes <= limit - before;
  }

  /** Counts bytes that are in memory already, whether or not they fit. */
  public void take(long bytes) {
    used.addAndGet(bytes);
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
  }

  public boolean exceeded() {
    return used.get() > limit;
  }

  public long used() {
    return used.get();
  }
}
