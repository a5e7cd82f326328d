package dev.patchbay.api.ipc;

import java.io.Closeable;
import java.io.InputStream;
import java.io.OutputStream;

/** A two-way byte stream. One thread may read while another writes; closing wakes both. */
public interface IpcConnection extends Closeable {

  InputStream input();

  OutputStream output();
}
