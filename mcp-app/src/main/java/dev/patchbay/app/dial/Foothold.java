package dev.patchbay.app.dial;

import java.io.File;

/**
 * Lets a process that runs all day go on after an upgrade has replaced or deleted its image. What
 * the JVM has open stays as it was; these are the files that it would look for only later.
 */
public final class Foothold {
  private static final String LAUNCH_MECHANISM = "jdk.lang.Process.launchMechanism";

  private Foothold() {}

  /**
   * By default each process is started through the image's {@code lib/jspawnhelper}, which refuses
   * a JVM of any other version than its own. The JDK settles this when the environment is first
   * read, so it must come before that.
   */
  public static void startProcessesByFork() {
    if (File.separatorChar == '/' && System.getProperty(LAUNCH_MECHANISM) == null) {
      System.setProperty(LAUNCH_MECHANISM, "FORK");
    }
  }

  /**
   * The reader of {@code lib/modules} needs a native library, and is otherwise set up only for the
   * first class that is not in the class-data archive.
   */
  public static void take() {
    var unused = Foothold.class.getResource("Foothold.class");
  }
}
