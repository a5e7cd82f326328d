package dev.patchbay.hub.calls;

import dev.patchbay.protocol.rpc.Message;

/** The way back to whoever sent a request. It is called under the {@link Monitor}. */
public interface Responder {

  /** Takes the one response, under the sender's own id. */
  void respond(Message response);

  /** Takes what belongs to the request but does not end it: progress, a log line, a question. */
  default void report(Message message) {}

  /** The request was cancelled, and no response will come. */
  default void dropped() {}
}
