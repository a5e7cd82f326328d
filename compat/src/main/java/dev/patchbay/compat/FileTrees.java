package dev.patchbay.compat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Walks folders. One that is missing counts as empty. */
final class FileTrees {
  private FileTrees() {}

  /** The regular files at any depth, in order. */
  static List<Path> filesIn(Path folder) throws IOException {
    return walk(folder).stream().filter(Files::isRegularFile).toList();
  }

  static void delete(Path folder) throws IOException {
    for (Path path : walk(folder).reversed()) {
      Files.delete(path);
    }
  }

  /** Every file of every module's {@code src/main}. */
  static List<Path> productSources(Path root) throws IOException {
    List<Path> sources = new ArrayList<>();
    try (DirectoryStream<Path> modules = Files.newDirectoryStream(root, "mcp-*")) {
      for (Path module : modules) {
        sources.addAll(filesIn(module.resolve("src/main")));
      }
    }
    return sources;
  }

  private static List<Path> walk(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.sorted().toList();
    }
  }
}
