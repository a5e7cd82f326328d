package dev.patchbay.api.process;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Provider;
import dev.patchbay.api.Providers;
import dev.patchbay.api.Variables;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Starts local programs where the JDK cannot do it well enough, as on Windows. With no provider,
 * Patchbay uses the JDK and tells a program's descendants by their session. Any thread may call it.
 */
public interface ProcessProvider extends Provider {

  /** The environment variable that overrides the choice of provider. */
  String SELECTOR = "PATCHBAY_PROCESSES";

  /**
   * The provider that the user named or else the one that is available. Empty if none is either.
   *
   * @throws PatchbayException if the named one cannot be used, or several could
   */
  static Optional<ProcessProvider> preferred(Variables variables) throws PatchbayException {
    try {
      return Optional.of(Providers.select(ProcessProvider.class, SELECTOR, variables));
    } catch (PatchbayException undecided) {
      if (Providers.wanted(SELECTOR, variables).isPresent()
          || Providers.all(ProcessProvider.class).stream()
              .anyMatch(provider -> provider.availability().available())) {
        throw undecided;
      }
      return Optional.empty();
    }
  }

  /**
   * Starts a program with a pipe for each of its three streams. Destroying the process ends all
   * that came from it, also after its own exit, and so does the end of this JVM.
   *
   * @throws PatchbayException if an argument would not arrive as it is
   */
  Process start(Program program) throws IOException;

  /**
   * Starts a program that outlives this JVM and its terminal. It has no input.
   *
   * @param output an existing file, to which both of its outputs are appended
   * @return its process id
   */
  long startDetached(Program program, Path output) throws IOException;
}
