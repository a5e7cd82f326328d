package dev.patchbay.ipc.directory;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Variables;
import dev.patchbay.ipc.directory.UnsafeDirectoryException.Reason;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;

/** The directory that holds a user's sockets, and the checks that keep it private. */
public record SocketDirectory(Path path, LocalUser owner) {
  private static final int STICKY_AND_WORLD_WRITABLE = 01002;

  public SocketDirectory {
    // "link/." would pass for a directory.
    path = path.normalize();
  }

  /** Where this process's user keeps sockets. Creates nothing. */
  public static SocketDirectory resolve(Variables variables) throws IOException {
    return resolve(variables, System.getProperty("os.name", ""), LocalUser.current());
  }

  /** Where {@code user} keeps sockets on the named operating system. Creates nothing. */
  public static SocketDirectory resolve(Variables variables, String osName, LocalUser user)
      throws PatchbayException {
    return new SocketDirectory(locate(variables, osName.startsWith("Mac"), user.name()), user);
  }

  private static Path locate(Variables variables, boolean macOs, String user)
      throws PatchbayException {
    Optional<Path> chosen = variables.override("PATCHBAY_SOCKET_DIR");
    if (chosen.isPresent()) {
      return chosen.get();
    }
    Optional<Path> home = variables.override("PATCHBAY_HOME");
    if (home.isPresent()) {
      return home.get().resolve("run");
    }
    Optional<Path> temporary = variables.folder("TMPDIR");
    if (macOs && temporary.isPresent()) {
      return temporary.get().resolve("patchbay");
    }
    Optional<Path> runtime = variables.folder("XDG_RUNTIME_DIR");
    if (runtime.isPresent()) {
      return runtime.get().resolve("patchbay");
    }
    return temporary.orElse(Path.of("/tmp")).resolve("patchbay-" + user);
  }

  /** Creates the directory if need be, then {@linkplain #verify verifies} whatever is there. */
  public void create() throws IOException {
    try {
      createPrivately(path);
    } catch (IOException e) {
      throw new PatchbayException(
          "socket_directory",
          "the socket directory " + path + " cannot be created: " + PatchbayException.reason(e),
          "set PATCHBAY_SOCKET_DIR to a directory that you can write",
          e);
    }
    if (!verify()) {
      throw new NoSuchFileException(path.toString());
    }
  }

  /**
   * Checks that the directory is the owner's own, and takes group and other access away.
   *
   * @return false if it does not exist
   */
  public boolean verify() throws IOException {
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      return false;
    }
    if (Files.isSymbolicLink(path)) {
      throw new UnsafeDirectoryException(path, Reason.SYMLINK);
    }
    if (!Files.isDirectory(path, NOFOLLOW_LINKS)) {
      throw new UnsafeDirectoryException(path, Reason.NOT_A_DIRECTORY);
    }
    if (LocalUser.ownerOf(path) != owner.id()) {
      throw new UnsafeDirectoryException(path, Reason.ANOTHER_OWNER);
    }
    int mode = (Integer) Files.getAttribute(path, "unix:mode", NOFOLLOW_LINKS);
    if ((mode & STICKY_AND_WORLD_WRITABLE) == STICKY_AND_WORLD_WRITABLE) {
      // Root owns /tmp, and tightening that would break the machine.
      throw new UnsafeDirectoryException(path, Reason.COMMON_GROUND);
    }
    if ((mode & 0777) != 0700) {
      Files.setPosixFilePermissions(path, ownerOnly());
    }
    return true;
  }

  private static void createPrivately(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent != null && !Files.exists(parent)) {
      createPrivately(parent);
    }
    try {
      Files.createDirectory(directory, PosixFilePermissions.asFileAttribute(ownerOnly()));
      // The umask may have taken the owner's own bits.
      Files.setPosixFilePermissions(directory, ownerOnly());
    } catch (FileAlreadyExistsException lostTheRace) {
      // The caller verifies what is there.
    }
  }

  private static Set<PosixFilePermission> ownerOnly() {
    return PosixFilePermissions.fromString("rwx------");
  }
}
