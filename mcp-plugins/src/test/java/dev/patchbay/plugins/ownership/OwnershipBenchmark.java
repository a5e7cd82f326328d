package dev.patchbay.plugins.ownership;

import dev.patchbay.api.environment.Environment;
import dev.patchbay.api.environment.FilePath;
import dev.patchbay.plugins.access.Access;
import dev.patchbay.plugins.access.ReadPolicy;
import dev.patchbay.plugins.rig.Machine;
import dev.patchbay.plugins.roots.PluginRoot;
import dev.patchbay.plugins.ssh.SshProvider;
import dev.patchbay.testkit.rig.LoopbackSshd;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;

/** Times ownership over a real sshd with a slow link. {@code scripts/bench-ownership} runs it. */
public final class OwnershipBenchmark {
  private static final int LEVELS = 12;
  private static final int RUNS = 3;
  private static final Duration ROUND_TRIP = Duration.ofMillis(50);

  private OwnershipBenchmark() {}

  /** Takes an empty scratch folder. */
  public static void main(String[] args) throws IOException {
    Path scratch = Path.of(args[0]).toRealPath();
    Path deep = scratch;
    while (deep.getNameCount() < LEVELS) {
      deep = deep.resolve("d");
    }
    PluginRoot root =
        new PluginRoot("deep", "box", new FilePath(Files.createDirectories(deep).toString()));
    try (LoopbackSshd sshd = LoopbackSshd.start(scratch.resolve("sshd"));
        Environment environment = new SshProvider().open("box", sshd.address(), Machine.PATH)) {
      Access access = new Access(environment, ReadPolicy.EVERYTHING);
      // Logs in and loads the classes before anything is timed.
      millis(access, root, Ownership.MAX_IN_FLIGHT);
      sshd.roundTrip(ROUND_TRIP);
      double[] oneByOne = new double[RUNS];
      double[] overlapped = new double[RUNS];
      for (int i = 0; i < RUNS; i++) {
        oneByOne[i] = millis(access, root, 1);
        overlapped[i] = millis(access, root, Ownership.MAX_IN_FLIGHT);
      }
      System.out.printf(
          Locale.ROOT,
          "Ownership of a path %d levels deep, %d ms added round trip, median of %d%n"
              + "one by one     %6.0f ms%n256 in flight  %6.0f ms%nratio          %6.1f%n",
          deep.getNameCount(),
          ROUND_TRIP.toMillis(),
          RUNS,
          median(oneByOne),
          median(overlapped),
          median(oneByOne) / median(overlapped));
    }
  }

  private static double millis(Access access, PluginRoot root, int inFlight) throws IOException {
    long start = System.nanoTime();
    Owner owner = Ownership.under(access, inFlight).of(root);
    if (!(owner instanceof Owner.Standalone)) {
      throw new IllegalStateException("The scratch folder lies in a plugin: " + owner);
    }
    return (System.nanoTime() - start) / 1e6;
  }

  private static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
