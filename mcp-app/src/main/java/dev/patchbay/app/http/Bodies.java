package dev.patchbay.app.http;

import dev.patchbay.protocol.http.HttpBody;
import dev.patchbay.protocol.rpc.Frame;
import dev.patchbay.protocol.stream.Budget;
import dev.patchbay.protocol.stream.FrameReader;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads the body of a POST, or refuses it with the status that says why. */
final class Bodies {

  private Bodies() {}

  /** Gives a message or a batch, never a {@link Frame.Invalid}. */
  static Frame read(Exchange exchange, Budget budget) throws IOException, Refusal {
    // A page can post any other type without the browser asking first.
    if (!exchange.contentType().equals(Exchange.JSON)) {
      throw new Refusal(
          415,
          "unsupported_media_type",
          "the body is not declared as JSON",
          "send \"Content-Type: application/json\"");
    }
    if (exchange.length() > FrameReader.MAX_BYTES) {
      throw tooLarge();
    }
    Capped body = new Capped(exchange.body());
    Frame frame = HttpBody.read(body, budget);
    if (body.isOverrun()) {
      throw tooLarge();
    }
    if (frame instanceof Frame.Invalid invalid) {
      throw new Refusal(invalid.reason().endsWith("try again") ? 503 : 400, invalid.toError());
    }
    return frame;
  }

  private static Refusal tooLarge() {
    return new Refusal(
        413,
        "too_large",
        "the message is larger than " + (FrameReader.MAX_BYTES >> 20) + " MiB",
        "send less, or a reference to the data");
  }

  /** Ends just past the limit, so that a chunked body is refused without being read to its end. */
  private static final class Capped extends FilterInputStream {
    private long count;

    Capped(InputStream in) {
      super(in);
    }

    boolean isOverrun() {
      return count > FrameReader.MAX_BYTES;
    }

    @Override
    public int read(byte[] bytes, int from, int length) throws IOException {
      int read = isOverrun() ? -1 : in.read(bytes, from, length);
      count += Math.max(0, read);
      return read;
    }
  }
}
