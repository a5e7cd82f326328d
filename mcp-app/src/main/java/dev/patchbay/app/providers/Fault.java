package dev.patchbay.app.providers;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Problem;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Why something that should have been a provider is skipped.
 *
 * @param source a jar, a folder or a file of settings
 * @param spi null if it is not known which SPI is concerned
 */
public record Fault(Path source, @Nullable Spi spi, Problem problem) {

  static Fault of(Path source, @Nullable Spi spi, String code, String cause, String fix) {
    return new Fault(source, spi, new Problem(code, source + " is skipped: " + cause, fix));
  }

  static Fault of(Path source, IOException failure) {
    Problem problem = PatchbayException.problemOf(failure, "make it readable, or remove it");
    return of(source, null, problem.code(), problem.message(), problem.fix());
  }
}
