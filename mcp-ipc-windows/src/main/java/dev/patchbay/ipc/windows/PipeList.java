package dev.patchbay.ipc.windows;

import java.util.ArrayList;
import java.io.IOException;
import java.util.List;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
/** Lists the machine's pipes without opening one, which would count as a connection. */
final class PipeList {
  private static final int FIND_DATA_BYTES = 592;
  private static final int FIND_DATA_NAME = 44;
  private static final int ERROR_NO_MORE_FILES = 18;

  private PipeList() {}

  static List<String> all() throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment found = Win32.struct(FIND_DATA_BYTES, arena);
      Win32.Result search =
          Win32.call("FindFirstFileW", Win32.wide(PipeNames.FOLDER + "*", arena), found);
      if (!search.isHandle() && search.error() == Win32.ERROR_FILE_NOT_FOUND) {
        return List.of();
      }
      long handle = search.handle();
      try {
        List<String> names = new ArrayList<>();
        Win32.Result next;
        do {
          names.add(Win32.text(found.address() + FIND_DATA_NAME));
          next = Win32.call("FindNextFileW", handle, found);
        } while (next.isTrue());
        if (next.error() != ERROR_NO_MORE_FILES) {
          throw next.failure();
        }
        return names;
      } finally {
        Win32.call("FindClose", handle);
      }
    }
  }
}
