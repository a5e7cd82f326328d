package dev.patchbay.ipc.directory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A user of this machine.
 *
 * @param id the numeric id, which is what ownership is compared by
 * @param name the login name, or the id in digits for a user with no passwd entry
 */
public record LocalUser(long id, String name) {

  /** The user that this process runs as. */
  public static LocalUser current() throws IOException {
    long id = effectiveId();
    String name = System.getProperty("user.name", "?");
    return new LocalUser(id, name.equals("?") ? Long.toString(id) : name.replace('/', '_'));
  }

  /** The numeric owner of a file, or of the link itself if it is one. */
  static long ownerOf(Path file) throws IOException {
    return Integer.toUnsignedLong((Integer) Files.getAttribute(file, "unix:uid", NOFOLLOW_LINKS));
  }

  // The JDK's UnixSystem is no help: it reports 0 for a user with no passwd entry.
  private static long effectiveId() throws IOException {
    Path status = Path.of("/proc/self/status");
    if (Files.isReadable(status)) {
      for (String line : Files.readAllLines(status, ISO_8859_1)) {
        if (line.startsWith("Uid:")) {
          return Long.parseLong(line.split("\t", -1)[2]);
        }
      }
    }
    Path probe = Files.createTempFile("patchbay-", ".owner");
    try {
      return ownerOf(probe);
    } finally {
      Files.delete(probe);
    }
  }
}
