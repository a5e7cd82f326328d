package dev.patchbay.app;

import static dev.patchbay.app.rig.WebClient.request;
import static dev.patchbay.app.rig.WebClient.stateless;
import static dev.patchbay.app.rig.WebClient.toolCall;
import static dev.patchbay.app.rig.WebClient.withProgress;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patchbay.app.rig.Await;
import dev.patchbay.app.rig.HttpHub;
import dev.patchbay.app.rig.OnImage;
import dev.patchbay.app.rig.WebClient;
import dev.patchbay.app.rig.WebClient.Answer;
import dev.patchbay.app.rig.WebClient.Wire;
import dev.patchbay.protocol.json.Json;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The HTTP front for clients of version 2026-07-28. */
class HttpStatelessIT extends OnImage {
  private HttpHub hub;
  private WebClient client;

  @BeforeEach
  void startHub() throws Exception {
    box.addFixture("fx", "mirrored");
    hub = HttpHub.start(box);
    client = hub.at("/mcp");
  }

  @Test
  void answersWithJsonAndNoSession() throws Exception {
    Answer discovered = client.postStateless(request(1, "server/discover", Json.object()));
    assertThat(discovered.json().get("result").get("supportedVersions").toString())
        .contains("2026-07-28");
    Answer echo = client.with("Mcp-Session-Id", "old").postStateless(toolCall(2, "fx__echo", "{}"));
    assertThat(echo.structured().get("name").text()).isEqualTo("echo");
    assertThat(echo.header("Content-Type")).isEqualTo("application/json");
    assertThat(echo.header("Mcp-Session-Id")).isEmpty();
    assertThat(hub.metric("patchbay_http_sessions")).isZero();

    WebClient modern = client.with("MCP-Protocol-Version", "2026-07-28");
    assertThat(modern.send("GET").status()).isEqualTo(405);
    assertThat(modern.post(json("{'method':'notifications/whatever'}")).status()).isEqualTo(202);
    assertThat(modern.post(json("{'id':1,'result':{}}")).status()).isEqualTo(400);
    assertThat(modern.post(Json.array(List.of(stateless(toolCall(3, "fx__echo", "{}"))))).status())
        .isEqualTo(400);
  }

  @Test
  void givesErrorsTheirStatuses() throws Exception {
    Json bare = request(1, "tools/list", Json.object());
    assertError(client.mirroring(bare).post(bare), 400, -32602);
    assertError(client.post(request(1, "server/discover", Json.object())), 400, -32602);
    assertError(client.postStateless(request(1, "made/up", Json.object())), 404, -32601);
    assertError(client.postStateless(toolCall(1, "nobody__echo", "{}")), 200, -32602);
    Json future = Json.parse(stateless(bare).toString().replace("2026-07-28", "2999-01-01"));
    assertError(client.mirroring(future).post(future), 400, -32022);
  }

  @Test
  void refusesHeadersThatDifferFromTheBody() throws Exception {
    Json call = stateless(toolCall(1, "fx__echo", json("{'s':'Hello','n':42}")));
    WebClient right = client.mirroring(call).with("Mcp-Param-S", "Hello").with("Mcp-Param-N", "42");
    for (String header :
        List.of("MCP-Protocol-Version", "Mcp-Method", "Mcp-Name", "Mcp-Param-S", "Mcp-Param-N")) {
      assertError(right.with(header, null).post(call), 400, -32020);
      assertError(right.with(header, "2025-11-25").post(call), 400, -32020);
    }
    assertError(right.with("Mcp-Param-S", "=?base64?SGVsbG8?=").post(call), 400, -32020);
    assertError(right.post(stateless(toolCall(1, "fx__echo", json("{'n':42}")))), 400, -32020);
    assertThat(box.callsOf("fx", "echo")).isZero();

    WebClient spelledOtherwise =
        right
            .with("Mcp-Name", "=?base64?ZnhfX2VjaG8=?=")
            .with("Mcp-Param-S", "=?base64?SGVsbG8=?=")
            .with("Mcp-Param-N", "42.0")
            .with("Mcp-Param-Unknown", "x");
    assertThat(spelledOtherwise.post(call).structured().isPresent()).isTrue();
  }

  @Test
  void closingTheConnectionCancelsWhetherOrNotAnythingWasWritten() throws Exception {
    Json silent = stateless(toolCall(1, "fx__hold", "{}"));
    try (Wire call = client.mirroring(silent).open("POST", silent)) {
      Await.until("the call runs", () -> box.callsOf("fx", "hold") == 1);
    }
    Await.until("it is cancelled", () -> box.journal("fx", "notifications/cancelled").size() == 1);

    try (Wire call = client.mirroring(silent).open("POST", withProgress(silent))) {
      assertThat(call.head()).contains("text/event-stream", "X-Accel-Buffering: no");
      assertThat(call.event().get("method").text()).isEqualTo("notifications/progress");
    }
    Await.until("it is cancelled", () -> box.journal("fx", "notifications/cancelled").size() == 2);
    Await.until("none is open", () -> hub.metric("patchbay_requests_in_flight") == 0);
  }

  @Test
  void streamsASubscriptionUntilTheHubStops() throws Exception {
    client.postStateless(request(1, "tools/list", Json.object()));
    Json filter = Json.parse(json("{'notifications':{'toolsListChanged':true}}"));
    Json listen = stateless(request(2, "subscriptions/listen", filter));
    try (Wire stream = client.mirroring(listen).open("POST", listen)) {
      assertThat(stream.event().get("method").text()).endsWith("/acknowledged");
      client
          .with("Mcp-Param-S", "late")
          .postStateless(toolCall(3, "fx__grow", json("{'s':'late'}")));
      assertThat(stream.event().get("method").text()).endsWith("/tools/list_changed");
      box.ok("stop");
      Json last = stream.event();
      while (last.has("method")) {
        last = stream.event();
      }
      assertThat(last.get("id").number(0)).isEqualTo(2);
    }
  }

  @Test
  void listensToTheProcessThatTakesTheSameClientsCalls() throws Exception {
    WebClient single = hub.at("/servers/fx/mcp");
    // Another kind of client leaves a process that the next one's calls can share.
    Json other =
        Json.parse(
            stateless(toolCall(1, "echo", "{}"))
                .toString()
                .replace("Capabilities\":{}", "Capabilities\":{\"elicitation\":{}}"));
    assertThat(single.mirroring(other).post(other).structured().isPresent()).isTrue();

    Json filter = Json.parse(json("{'notifications':{'toolsListChanged':true}}"));
    Json listen = stateless(request(2, "subscriptions/listen", filter));
    try (Wire stream = single.mirroring(listen).open("POST", listen)) {
      assertThat(stream.event().get("method").text()).endsWith("/acknowledged");
      single.with("Mcp-Param-S", "late").postStateless(toolCall(3, "grow", json("{'s':'late'}")));
      assertThat(stream.event().get("method").text()).endsWith("/tools/list_changed");
    }
  }

  private static void assertError(Answer answer, int status, int code) {
    assertThat(answer.errorCode()).as(answer.body()).isEqualTo(code);
    assertThat(answer.status()).as(answer.body()).isEqualTo(status);
    assertThat(answer.json().get("id").number(0)).isEqualTo(1);
  }
}
