package dev.patchbay.hub.oauth;

import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An authorization server, as its metadata describes it (RFC 8414, OpenID Connect Discovery). */
record Issuer(String id, URI authorization, URI token, @Nullable URI registration, Json metadata) {
  private static final String OAUTH = "/.well-known/oauth-authorization-server";
  private static final String OPENID = "/.well-known/openid-configuration";

  /** The issuer that a protected resource named. */
  static Issuer discover(Exchange exchange, String id) throws IOException {
    Json metadata = fetch(exchange, exchange.checked("its authorization server", id));
    if (!metadata.isPresent()) {
      throw exchange.misbehaved(
          "its authorization server " + Exchange.quote(id) + " publishes no metadata");
    }
    return read(exchange, metadata, List.of(id));
  }

  /** The issuer of a 2025-03-26 server, which is its own origin; null if it has no metadata. */
  static @Nullable Issuer atOrigin(Exchange exchange) throws IOException {
    String origin = Addresses.origin(exchange.serverUrl());
    Json metadata = fetch(exchange, URI.create(origin));
    // Nobody named this issuer, so both spellings of the origin are right.
    return metadata.isPresent() ? read(exchange, metadata, List.of(origin, origin + "/")) : null;
  }

  /** The endpoints that 2025-03-26 prescribes where there is no metadata. It requires PKCE. */
  static Issuer withDefaultPaths(URI server) {
    String origin = Addresses.origin(server);
    return new Issuer(
        origin,
        URI.create(origin + "/authorize"),
        URI.create(origin + "/token"),
        URI.create(origin + "/register"),
        Json.object());
  }

  private static Json fetch(Exchange exchange, URI issuer) throws IOException {
    String origin = Addresses.origin(issuer);
    String path = Addresses.path(issuer);
    for (String place : Stream.of(OAUTH + path, OPENID + path, path + OPENID).distinct().toList()) {
      Json document = exchange.document(URI.create(origin + place));
      if (document.has("issuer") || document.has("authorization_endpoint")) {
        return document;
      }
    }
    return Json.MISSING;
  }

  private static Issuer read(Exchange exchange, Json metadata, List<String> expected)
      throws IOException {
    String id = metadata.get("issuer").text("");
    if (!expected.contains(id)) {
      throw exchange.failure(
          "issuer_mismatch",
          "the metadata of "
              + Exchange.quote(expected.getFirst())
              + " claims to be that of "
              + Exchange.quote(id),
          "tell the server's operator");
    }
    if (!strings(metadata.get("code_challenge_methods_supported")).contains("S256")) {
      throw exchange.failure(
          "pkce_unsupported",
          "its authorization server does not offer PKCE with S256, which MCP requires",
          "tell the server's operator, or give the entry a token with --header");
    }
    String registration = metadata.get("registration_endpoint").text("");
    return new Issuer(
        id,
        exchange.checked(
            "its authorization endpoint", metadata.get("authorization_endpoint").text("")),
        exchange.checked("its token endpoint", metadata.get("token_endpoint").text("")),
        registration.isEmpty() ? null : exchange.checked("its registration endpoint", registration),
        metadata);
  }

  /** Whether it names itself in each redirect (RFC 9207). */
  boolean sendsIss() {
    return metadata.get("authorization_response_iss_parameter_supported").isTrue();
  }

  boolean readsClientDocuments() {
    return metadata.get("client_id_metadata_document_supported").isTrue();
  }

  Scopes scopes() {
    return Scopes.of(metadata.get("scopes_supported"));
  }

  /** The ways in which a client may prove itself at the token endpoint; empty if it is silent. */
  List<String> authMethods() {
    return strings(metadata.get("token_endpoint_auth_methods_supported"));
  }

  /** Whether it may hand out refresh tokens. One that is silent on that often does. */
  boolean mayRefresh() {
    List<String> grants = strings(metadata.get("grant_types_supported"));
    return grants.isEmpty() || grants.contains("refresh_token");
  }

  private static List<String> strings(Json array) {
    return array.elements().stream().map(element -> element.text("")).toList();
  }
}
