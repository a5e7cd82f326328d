package dev.patchbay.hub.remote;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Problem;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.mcp.Methods;
import dev.patchbay.protocol.rpc.Message;
import java.io.IOException;
import java.net.URI;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The versions that open with {@code initialize}: a session over Streamable HTTP, renewed when it
 * expires, or else HTTP+SSE. Any thread may call it; its monitor guards the session's replacement.
 */
final class SessionEra {
  private static final Set<Integer> TRY_LEGACY = Set.of(400, 404, 405);
  private static final Message INITIALIZED =
      Message.notification(Methods.INITIALIZED, Json.MISSING);

  private final Line line;
  private final Posts posts;
  private volatile Session session = new Session();
  private volatile @Nullable Message hello;
  private volatile @Nullable URI legacyEndpoint;
  private @Nullable Renewal renewal;
  private @Nullable Listening listening;

  SessionEra(Line line) {
    this.line = line;
    this.posts = new Posts(line);
  }

  /** The response as the hub is to see it. */
  Message screen(Message request, Message response) {
    if (request.method().equals(Methods.INITIALIZE)) {
      session.negotiated(response);
    }
    return response;
  }

  void call(Pending call) throws IOException {
    URI legacy = legacyEndpoint;
    if (legacy != null) {
      callLegacy(legacy, call);
    } else if (call.request().method().equals(Methods.INITIALIZE)) {
      initialize(call);
    } else {
      callInSession(call);
    }
  }

  /** Sends a notification. One that meets an expired session is moot in the next. */
  void tell(Message notification, Errand errand) throws IOException {
    Session used = session;
    try {
      post(notification, used, errand);
    } finally {
      if (notification.method().equals(Methods.INITIALIZED) && legacyEndpoint == null) {
        listen(used, errand);
      }
    }
  }

  /** Sends a response in the session that asked for it, if the question is still open. */
  void respond(Message response, Errand errand) throws IOException {
    Inbox.Question question = line.inbox().answered(response.id());
    if (question != null) {
      post(response, question.session(), errand);
    }
  }

  /** Tells the server that the session is over. */
  void leave(Errand errand) throws IOException {
    Session last = session;
    if (last.hasId()) {
      line.web().delete(last, errand);
    }
  }

  private void post(Message message, @Nullable Session in, Errand errand) throws IOException {
    posts.check(
        posts.tell(
            requireNonNullElse(legacyEndpoint, line.web().url()), message, Map.of(), in, errand));
  }

  private void initialize(Pending call) throws IOException {
    Session fresh = new Session();
    hello = call.request();
    session = fresh;
    Refusal refusal = posts.call(call, Map.of(), fresh);
    if (refusal != null
        && TRY_LEGACY.contains(refusal.status())
        && !refusal.isStateless()
        && !refusal.answers(call.request())) {
      URI legacy = LegacyStream.open(line, call.errand());
      if (legacy != null) {
        line.log().note("using the HTTP+SSE transport");
        legacyEndpoint = legacy;
        callLegacy(legacy, call);
        return;
      }
    }
    posts.settle(call, refusal);
  }

  private void callLegacy(URI endpoint, Pending call) throws IOException {
    posts.settle(call, posts.tell(endpoint, call.request(), Map.of(), session, call.errand()));
    call.accepted().countDown();
    call.response();
  }

  private void callInSession(Pending call) throws IOException {
    Session used = session;
    Refusal refusal = posts.call(call, Map.of(), used);
    if (refusal != null && used.hasId() && refusal.isExpiry(call.request())) {
      renew(used).await(call.errand());
      refusal = posts.call(call, Map.of(), session);
      if (refusal != null && refusal.isExpiry(call.request())) {
        throw line.troubles().sessionLost("then a new one (HTTP " + refusal.status() + ")");
      }
    }
    posts.settle(call, refusal);
  }

  /** It runs on a thread of its own, so that cancelling one call does not fail the others. */
  private synchronized Renewal renew(Session expired) {
    Renewal latest = renewal;
    if (latest != null && (!latest.isOver() || !expired.equals(session))) {
      return latest;
    }
    Renewal started = new Renewal();
    renewal = started;
    Errand errand = new Errand();
    errand.abortAfter(line.patience().exchange());
    line.errands().start(errand, () -> started.finish(replace(expired, errand)));
    return started;
  }

  /** Gives what went wrong, or null. */
  private @Nullable Problem replace(Session expired, Errand errand) {
    try {
      line.inbox().withdrawQuestions(expired);
      Session fresh = shakeHands();
      post(INITIALIZED, fresh, errand);
      session = fresh;
      listen(fresh, errand);
      line.log().note("the session had expired, and a new one is open");
      line.inbox().listener().renewed();
      return null;
    } catch (PatchbayException e) {
      return e.problem();
    } catch (IOException | RuntimeException e) {
      return line.troubles()
          .sessionLost("no new one could be opened: " + line.troubles().reason(e))
          .problem();
    }
  }

  private Session shakeHands() throws IOException {
    Session fresh = new Session();
    Errand errand = new Errand();
    Pending call =
        new Pending(requireNonNull(hello).withId(line.inbox().ownId()), errand, fresh::negotiated);
    line.inbox().expect(call);
    try {
      errand.abortAfter(line.patience().exchange());
      posts.settle(call, posts.call(call, Map.of(), fresh));
      Message response = call.response();
      if (response.isError()) {
        throw line.troubles()
            .sessionLost(
                "refused a new one: " + response.error().get("message").text("no reason given"));
      }
      return fresh;
    } finally {
      line.inbox().forget(call);
    }
  }

  private void listen(Session in, Errand starter) throws IOException {
    Listening next = new Listening(line, in, () -> renew(in));
    synchronized (this) {
      if (listening != null) {
        listening.stop();
      }
      listening = next;
    }
    next.start(starter);
  }
}
