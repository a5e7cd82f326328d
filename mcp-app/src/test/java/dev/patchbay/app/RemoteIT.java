package dev.patchbay.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.patchbay.app.rig.Client;
import dev.patchbay.app.rig.OnImage;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.rpc.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RemoteIT extends OnImage {
  private final AtomicInteger session = new AtomicInteger(1);
  private final List<String> ended = new CopyOnWriteArrayList<>();

  @Test
  void callsARemoteServerAcrossAnExpiredSession() throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/mcp", this::serve);
    server.start();
    try {
      String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/mcp";
      box.ok("add", "far", "--url", url, "--header", "X-Key: opensesame");
      Client client = box.connect().initialize();

      assertThat(client.call("far__whoami", "{}").toString())
          .isEqualTo(json("{'key':'opensesame','session':'1'}"));
      assertThat(client.toolNames()).contains("far__whoami");
      session.incrementAndGet();
      assertThat(client.call("far__whoami", "{}").get("session").text()).isEqualTo("2");

      client.close();
      client.relay().waitFor();
      box.ok("stop");
      assertThat(ended).containsExactly("2");
    } finally {
      server.stop(0);
    }
  }

  private void serve(HttpExchange http) throws IOException {
    try (http) {
      String given = http.getRequestHeaders().getFirst("Mcp-Session-Id");
      if (!http.getRequestMethod().equals("POST")) {
        if (http.getRequestMethod().equals("DELETE")) {
          ended.add(given);
        }
        http.sendResponseHeaders(405, -1);
        return;
      }
      Json message = Json.parse(http.getRequestBody().readAllBytes());
      String method = message.get("method").text("");
      if (!method.equals("initialize") && !session.toString().equals(given)) {
        http.sendResponseHeaders(given == null ? 400 : 404, -1);
      } else if (!message.has("id")) {
        http.sendResponseHeaders(202, -1);
      } else {
        Json result = Json.parse(result(method, http.getRequestHeaders().getFirst("X-Key")));
        http.getResponseHeaders().set("Mcp-Session-Id", session.toString());
        http.getResponseHeaders().set("Content-Type", "text/event-stream");
        http.sendResponseHeaders(200, 0);
        http.getResponseBody()
            .write(("data: " + Message.result(message.get("id"), result) + "\n\n").getBytes(UTF_8));
      }
    }
  }

  private String result(String method, String key) {
    return switch (method) {
      case "initialize" ->
          json(
              "{'protocolVersion':'2025-11-25','capabilities':{'tools':{}},'serverInfo':{'name':'far','version':'1'}}");
      case "tools/list" -> json("{'tools':[{'name':'whoami','inputSchema':{'type':'object'}}]}");
      default ->
          json("{'content':[],'structuredContent':{'key':'%s','session':'%s'}}", key, session);
    };
  }
}
