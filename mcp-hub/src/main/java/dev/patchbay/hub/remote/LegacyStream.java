package dev.patchbay.hub.remote;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.hub.web.Origin;
import dev.patchbay.protocol.http.SseEvent;
import dev.patchbay.protocol.http.SseReader;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP+SSE transport of version 2024-11-05: one stream carries all that the server says, and
 * its first event names the address to post to. The session ends with the stream.
 */
final class LegacyStream {
  private final Line line;
  private final Errand errand = new Errand();
  private final CountDownLatch decided = new CountDownLatch(1);
  private volatile @Nullable URI endpoint;
  private volatile @Nullable PatchbayException failure;

  private LegacyStream(Line line) {
    this.line = line;
  }

  /** Opens the stream, and gives the address to post to; null if the server has no such stream. */
  static @Nullable URI open(Line line, Errand opener) throws IOException {
    LegacyStream stream = new LegacyStream(line);
    line.errands().start(stream.errand, stream::run);
    URI endpoint = null;
    try {
      opener.await(stream.decided, line.patience().order());
      PatchbayException failure = stream.failure;
      if (failure != null) {
        throw failure;
      }
      endpoint = stream.endpoint;
      return endpoint;
    } finally {
      if (endpoint == null) {
        stream.errand.abort();
      }
    }
  }

  private void run() {
    String cause = "it closed its event stream";
    try (Reply reply = line.web().get(null, "", errand)) {
      SseReader events = new SseReader(reply.body(), line.budget());
      SseEvent first = reply.isEventStream() ? events.read() : null;
      if (first != null && first.type().equals("endpoint")) {
        endpoint = within(reply.uri(), first.text().strip());
        decided.countDown();
        line.inbox().pump(events, null, null);
      }
    } catch (PatchbayException e) {
      failure = e;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      cause = "its event stream broke: " + line.troubles().reason(e);
    } finally {
      decided.countDown();
    }
    if (endpoint != null && !errand.isAborted()) {
      end(cause);
    }
  }

  private URI within(URI stream, String reference) throws PatchbayException {
    URI target = Web.resolve(stream, reference);
    if (target == null || !Origin.of(target).equals(Origin.of(stream))) {
      throw line.troubles().foreignEndpoint();
    }
    return target;
  }

  private void end(String cause) {
    line.errands().abortAll();
    line.log().note(cause);
    line.inbox().failAll(line.troubles().dropped(cause).problem());
    line.inbox().listener().ended(cause);
  }
}
