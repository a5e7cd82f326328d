package dev.patchbay.app.http;

import dev.patchbay.hub.control.RandomToken;
import dev.patchbay.hub.control.Selection;
import dev.patchbay.hub.front.Conversation;
import dev.patchbay.hub.front.Switchboard;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.rpc.ErrorCodes;
import dev.patchbay.protocol.rpc.Message;

/** One client of the handshake era, across its many HTTP requests. Any thread may call it. */
final class HttpSession {
  private final String id = RandomToken.next();
  private final Selection route;
  private final SessionStreams streams;
  private final Conversation conversation;

  HttpSession(Switchboard hub, Selection route) {
    this.route = route;
    this.streams = new SessionStreams(hub.budget(), this::decline);
    this.conversation = hub.open(route, streams);
  }

  String id() {
    return id;
  }

  Selection route() {
    return route;
  }

  SessionStreams streams() {
    return streams;
  }

  Conversation conversation() {
    return conversation;
  }

  void close() {
    conversation.close();
    streams.close();
  }

  /** Answers in the client's place, from another thread because the hub is still sending. */
  private void decline(Message question) {
    Json questionId = question.id().copy();
    Thread.startVirtualThread(
        () ->
            conversation.receive(
                Message.error(
                    questionId,
                    ErrorCodes.INTERNAL_ERROR,
                    "The client has no stream open on which to ask it")));
  }
}
