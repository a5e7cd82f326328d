package dev.patchbay.hub.process;

import java.time.Duration;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.UUID;
/**
 * A program that shares this process's terminal, and all that comes from it. Any thread may call
 * it.
 */
public final class ForegroundProcess {
  private static final Duration EXIT_GRACE = Duration.ofSeconds(1);

  private final Process process;
  private final ProcessTable table = ProcessTable.ofThisSystem();
  private final ProcessTree tree;

  private ForegroundProcess(Process process, String mark) {
    this.process = process;
    ProcessId leader =
        table.find(process.pid()).map(ProcessTable.Row::id).orElse(new ProcessId(process.pid(), 0));
    this.tree = new ProcessTree(table, leader, mark, Set.of(leader));
  }

  public static ForegroundProcess start(ProcessBuilder builder) throws IOException {
    String mark = UUID.randomUUID().toString();
    builder.environment().put(ProcessTree.MARK, mark);
    return new ForegroundProcess(builder.start(), mark);
  }

  public Process process() {
    return process;
  }

  /** Notes the present descendants, which may later lose every other link to the program. */
  public void observe() {
    tree.observe(table.all(), false);
  }

  /** Gives the program a moment to exit by itself, then ends whatever is left. */
  public void end() {
    observe();
    try {
      process.waitFor(EXIT_GRACE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    tree.end();
  }
}
