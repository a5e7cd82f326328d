package dev.patchbay.persist.imports;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.patchbay.persist.clients.FoundServer;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the name under which a client's server goes into the registry. */
final class ImportedNames {
  private static final int MAX_NAME = 64;

  /** What is kept of a name that is too long. */
  private static final int MAX_STEM = 40;

  private ImportedNames() {}

  /** Its own name if none of the servers has that, else with its project, client or a number. */
  static String free(FoundServer found, String origin, JsonNode servers) {
    String stem = stem(found.name());
    String suffix = found.project().map(Path::getFileName).map(Path::toString).orElse(origin);
    Stream<String> telling =
        suffix.isEmpty() ? Stream.of(stem) : Stream.of(stem, stem + "-" + stem(suffix));
    return Stream.concat(telling, IntStream.iterate(2, n -> n + 1).mapToObj(n -> numbered(stem, n)))
        .filter(
            name ->
                Entries.isValid(name, JsonNodeFactory.instance.objectNode().put("command", "any")))
        // A name becomes a file's name, and some file systems ignore case.
        .filter(
            name ->
                servers.propertyStream().noneMatch(entry -> entry.getKey().equalsIgnoreCase(name)))
        .findFirst()
        .orElseThrow();
  }

  /** The nearest name that the registry takes. */
  static String stem(String name) {
    String plain =
        Normalizer.normalize(name, Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .replaceAll("[^\\w-]+", "-")
            .replaceAll("_{2,}", "_")
            .replaceFirst("^[_-]+", "");
    String stem =
        plain
            .substring(0, plain.length() > MAX_NAME ? MAX_STEM : plain.length())
            .replaceFirst("[_-]+$", "");
    return stem.isEmpty() ? "server" : stem;
  }

  private static String numbered(String stem, int number) {
    String suffix = "-" + number;
    return stem.substring(0, Math.min(stem.length(), MAX_NAME - suffix.length())) + suffix;
  }
}
