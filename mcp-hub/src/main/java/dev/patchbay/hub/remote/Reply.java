package dev.patchbay.hub.remote;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.Locale;

/**
 * A server's status and headers, with the body still to be read.
 *
 * @param uri where it came from, after redirects
 */
record Reply(URI uri, int status, HttpHeaders headers, InputStream body) implements Closeable {

  boolean isSuccess() {
    return status / 100 == 2;
  }

  boolean isEventStream() {
    return isSuccess()
        && headers
            .firstValue("Content-Type")
            .orElse("")
            .toLowerCase(Locale.ROOT)
            .startsWith("text/event-stream");
  }

  /** Reads a short body to its end, which lets the connection be used again. */
  void drain() throws IOException {
    body.readNBytes(8192);
  }

  @Override
  public void close() throws IOException {
    body.close();
  }
}
