package dev.patchbay.session.jshell.engine;

import java.util.stream.Collectors;
import java.nio.file.Path;
import java.lang.module.ModuleFinder;

/** The Java runtime that this process runs on. */
public final class Jvm {

  private Jvm() {}

  public static String command() {
    return Path.of(System.getProperty("java.home"), "bin", "java").toString();
  }

  /** The option that hides the image's libraries, which would shadow the user's own jars. */
  public static String onlyTheJdk() {
    return ModuleFinder.ofSystem().findAll().stream()
        .map(module -> module.descriptor().name())
        .filter(name -> name.startsWith("java.") || name.startsWith("jdk."))
        .sorted()
        .collect(Collectors.joining(",", "--limit-modules=", ""));
  }
}
