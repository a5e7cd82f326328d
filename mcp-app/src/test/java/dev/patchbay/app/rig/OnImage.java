package dev.patchbay.app.rig;

import dev.patchbay.protocol.json.Json;
import java.util.List;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A test of the built image. Each ends by checking that {@code stop} leaves no process behind. */
public abstract class OnImage {
  @RegisterExtension protected final Sandbox box = new Sandbox();

  /** JSON written with single quotes, which need no escaping in Java. */
  @SuppressWarnings("AnnotateFormatMethod") // The text is changed before it is used as a format.
  protected static String json(String text, Object... values) {
    return String.format(text.replace('\'', '"'), values);
  }

  protected static List<String> methods(List<Json> messages) {
    return messages.stream().map(message -> message.get("method").text("")).toList();
  }
}
