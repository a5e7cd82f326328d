package dev.patchbay.ipc.directory;

import dev.patchbay.api.PatchbayException;
import java.nio.file.Path;

/** A socket directory that someone else could reach into. */
public final class UnsafeDirectoryException extends PatchbayException {
  private static final long serialVersionUID = 1;

  /** What is wrong with the directory. */
  public enum Reason {
    SYMLINK("is a symbolic link"),
    NOT_A_DIRECTORY("is not a directory"),
    ANOTHER_OWNER("belongs to another user"),
    COMMON_GROUND("is shared by all users");

    private final String words;

    Reason(String words) {
      this.words = words;
    }
  }

  private final Reason reason;

  UnsafeDirectoryException(Path directory, Reason reason) {
    super(
        "unsafe_socket_directory",
        "the socket directory " + directory + " " + reason.words,
        "set PATCHBAY_SOCKET_DIR to a directory of your own"
            + (reason == Reason.COMMON_GROUND ? "" : ", or have this one removed"));
    this.reason = reason;
  }

  public Reason reason() {
    return reason;
  }
}
