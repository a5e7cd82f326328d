package dev.patchbay.hub.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Trades a code or a refresh token for tokens. */
record TokenEndpoint(Exchange exchange, Grant grant, Clock clock) {

  /** The issuer said no, and will say no again. */
  static final class RefusedException extends PatchbayException {
    private static final long serialVersionUID = 1;

    private final String error;

    private RefusedException(PatchbayException words, String error) {
      super(words.problem());
      this.error = error;
    }

    boolean blamesTheClient() {
      return error.equals("invalid_client") || error.equals("unauthorized_client");
    }

    boolean blamesTheGrant() {
      // The second is GitHub's word for the first.
      return error.equals("invalid_grant") || error.equals("bad_refresh_token");
    }
  }

  Tokens redeem(String code, String verifier, URI redirect) throws IOException {
    Map<String, String> form = new LinkedHashMap<>();
    form.put("grant_type", "authorization_code");
    form.put("code", code);
    form.put("code_verifier", verifier);
    form.put("redirect_uri", redirect.toString());
    return request(form, List.of(code, verifier));
  }

  Tokens refresh(Tokens old) throws IOException {
    Map<String, String> form = new LinkedHashMap<>();
    form.put("grant_type", "refresh_token");
    form.put("refresh_token", old.refresh());
    return request(form, List.of(old.refresh(), old.access()));
  }

  private Tokens request(Map<String, String> form, List<String> secrets) throws IOException {
    ClientIdentity client = grant.client();
    boolean fromEntry = !client.isDynamic() && client.id().equals(exchange.setting("clientId"));
    String secret = fromEntry ? exchange.setting("clientSecret") : client.secret();
    String basic =
        Base64.getEncoder()
            .encodeToString((Form.escape(client.id()) + ":" + Form.escape(secret)).getBytes(UTF_8));
    Map<String, String> headers = new HashMap<>();
    headers.put("Content-Type", "application/x-www-form-urlencoded");
    headers.put("Accept", "application/json");
    form.put("resource", grant.resource());
    if (client.method().equals(ClientIdentity.BASIC) && !secret.isEmpty()) {
      headers.put("Authorization", "Basic " + basic);
    } else {
      form.put("client_id", client.id());
      form.put("client_secret", client.method().equals(ClientIdentity.POST) ? secret : "");
    }
    Exchange.Reply reply =
        exchange.post(
            exchange.checked("its token endpoint", grant.tokenEndpoint()),
            headers,
            Form.encode(form));
    if (reply.isSuccess() && reply.error().isEmpty()) {
      return read(reply.body());
    }
    throw refusal(reply, List.of(secrets.getFirst(), secrets.getLast(), basic, secret));
  }

  private PatchbayException refusal(Exchange.Reply reply, List<String> secrets) {
    String cause = "its token endpoint answered " + Exchange.refusal(reply, secrets);
    if (reply.status() >= 500
        || List.of(408, 429).contains(reply.status())
        || List.of("server_error", "temporarily_unavailable").contains(reply.error())) {
      return exchange.failure("login_unreachable", cause, "try again later");
    }
    String check =
        reply.error().equals("invalid_client") && !grant.client().isDynamic()
            ? "check the entry's \"clientId\" and \"clientSecret\", then: "
            : "";
    return new RefusedException(
        exchange.failure("login_refused", cause, check + "patchbay login " + exchange.server()),
        reply.error());
  }

  private Tokens read(Json body) throws PatchbayException {
    String access = body.get("access_token").text("");
    // It goes into a header, and the HTTP client's complaint about one would quote it.
    if (!access.matches("[!-~]+")) {
      throw exchange.misbehaved("its token endpoint sent no usable access token");
    }
    String type = body.get("token_type").text("Bearer");
    if (!type.equalsIgnoreCase("Bearer")) {
      throw exchange.misbehaved(
          "its token is of the type " + Exchange.quote(type) + ", and only Bearer is supported");
    }
    // Some issuers send the number as text, or with a fraction.
    String seconds = body.get("expires_in").toString().replaceAll("\"|\\.\\d*", "");
    return new Tokens(
        access,
        body.get("refresh_token").text(""),
        clock.instant().getEpochSecond(),
        seconds.matches("\\d{1,12}") ? Long.parseLong(seconds) : 0,
        false);
  }
}
