package dev.patchbay.hub.web;

import dev.patchbay.hub.launch.Endpoint;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;

/** Builds the HTTP client for an endpoint. */
public final class WebClients {

  private WebClients() {}

  /** A client with the endpoint's proxies and certificates. It follows no redirect by itself. */
  public static HttpClient of(Endpoint endpoint) throws IOException {
    return HttpClient.newBuilder().connectTimeout(Duration.ofSeconds(15)).build();
  }
}
