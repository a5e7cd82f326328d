package dev.patchbay.persist.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Creates files and folders that only their owner can read, and never through a link. */
public final class PrivateFiles {
  private static final Set<PosixFilePermission> FILE = PosixFilePermissions.fromString("rw-------");
  private static final Set<PosixFilePermission> FOLDER =
      PosixFilePermissions.fromString("rwx------");

  private PrivateFiles() {}

  /**
   * Replaces a file in one step that survives a crash: a reader sees the old content or the new.
   * The result is a regular 0600 file, also where a link was. Writers of one file share its {@code
   * .tmp}, so they must take turns, for instance under a {@link FileMutex}.
   */
  public static void write(Path file, byte[] content) throws IOException {
    Path folder = folderOf(file);
    Path temporary = file.resolveSibling(file.getFileName() + ".tmp");
    createFolders(folder);
    Files.deleteIfExists(temporary);
    try {
      try (FileChannel channel = open(temporary, Set.of(CREATE_NEW, WRITE, NOFOLLOW_LINKS))) {
        writeFully(channel, content);
        channel.force(true);
      }
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      Files.deleteIfExists(temporary);
      throw e;
    }
    try (FileChannel channel = FileChannel.open(folder, READ)) {
      channel.force(true);
    }
  }

  /** Opens a 0600 file for appending, and creates it and its folders if need be. */
  public static FileChannel append(Path file) throws IOException {
    createFolders(folderOf(file));
    return open(file, Set.of(CREATE, WRITE, StandardOpenOption.APPEND, NOFOLLOW_LINKS));
  }

  /** Creates the folders that are missing, as 0700. Those that exist are left as they are. */
  public static void createFolders(Path folder) throws IOException {
    if (Files.isDirectory(folder)) {
      return;
    }
    createFolders(folderOf(folder));
    try {
      Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(FOLDER));
      Files.setPosixFilePermissions(folder, FOLDER);
    } catch (FileAlreadyExistsException e) {
      if (!Files.isDirectory(folder)) {
        throw e;
      }
    }
  }

  static void writeFully(WritableByteChannel channel, byte[] content) throws IOException {
    ByteBuffer rest = ByteBuffer.wrap(content);
    while (rest.hasRemaining()) {
      channel.write(rest);
    }
  }

  private static FileChannel open(Path file, Set<OpenOption> options) throws IOException {
    FileChannel channel =
        FileChannel.open(file, options, PosixFilePermissions.asFileAttribute(FILE));
    try {
      // The umask may have taken the owner's own bits, and an older file may have more. The mode
      // is not set through a second descriptor, because closing one drops the process's locks.
      if (!Files.getPosixFilePermissions(file, NOFOLLOW_LINKS).equals(FILE)
          && !Files.isSymbolicLink(file)) {
        Files.setPosixFilePermissions(file, FILE);
      }
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static Path folderOf(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }
}
