package dev.patchbay.api.ipc;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.OptionalLong;

/** A two-way byte stream. One thread may read while another writes; closing wakes both. */
public interface IpcConnection extends Closeable {

  InputStream input();

  OutputStream output();

  /**
   * Writes as many of the bytes as fit without waiting, perhaps none, and tells how many. It counts
   * as a write to {@link #output}, after a flush. A provider that has it spares each answer a
   * change of thread.
   */
  default int tryWrite(byte[] bytes, int from, int count) throws IOException {
    return 0;
  }

  /** The process at the other end, where the system tells. */
  default OptionalLong peerPid() {
    return OptionalLong.empty();
  }
}
