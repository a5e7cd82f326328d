package dev.patchbay.api.ipc;

import java.io.Closeable;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.OptionalLong;

/** A two-way byte stream. One thread may read while another writes; closing wakes both. */
public interface IpcConnection extends Closeable {

  InputStream input();

  OutputStream output();

  /** The process at the other end, where the system tells. */
  default OptionalLong peerPid() {
    return OptionalLong.empty();
  }
}
