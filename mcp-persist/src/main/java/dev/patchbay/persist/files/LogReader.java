package dev.patchbay.persist.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a {@link RotatingLog} from its oldest line on, across rotations. For one thread. */
public final class LogReader {
  private final Path file;
  private @Nullable Object inode;
  private long position;

  public LogReader(Path file) {
    this.file = file;
  }

  /** The whole lines that were written since the last call. */
  public List<String> next() throws IOException {
    List<String> lines = new ArrayList<>();
    Path older = RotatingLog.olderPart(file);
    // The older part is news only at the start, or while it is the file that was being read.
    if (inode == null || inode.equals(inodeOf(older))) {
      read(older, lines);
    }
    read(file, lines);
    return lines;
  }

  private void read(Path part, List<String> into) throws IOException {
    Object now = inodeOf(part);
    try (FileChannel channel = FileChannel.open(part)) {
      if (!Objects.equals(now, inode) || channel.size() < position) {
        inode = now;
        position = 0;
      }
      byte[] bytes = Channels.newInputStream(channel.position(position)).readAllBytes();
      int end = bytes.length;
      while (end > 0 && bytes[end - 1] != '\n') {
        end--;
      }
      position += end;
      new String(bytes, 0, end, UTF_8).lines().forEach(into::add);
    } catch (NoSuchFileException notYet) {
      // It has nothing to add.
    }
  }

  private static @Nullable Object inodeOf(Path part) throws IOException {
    try {
      return Files.readAttributes(part, BasicFileAttributes.class).fileKey();
    } catch (NoSuchFileException absent) {
      return null;
    }
  }
}
