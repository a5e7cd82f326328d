package dev.patchbay.hub.oauth;

import static java.util.Objects.requireNonNullElse;

import dev.patchbay.api.PatchbayException;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** A login whose server and issuer have been discovered. For one thread at a time. */
public final class Login implements AutoCloseable {
  private final Exchange exchange;
  private final LoginFile file;
  private final Clock clock;
  private final LoginState known;
  private final @Nullable ClientIdentity lastClient;
  private final Challenge challenge;
  private final ProtectedResource resource;
  private final Issuer issuer;

  Login(Exchange exchange, LoginFile file, Clock clock) throws IOException {
    this.exchange = exchange;
    this.file = file;
    this.clock = clock;
    exchange.checked("its address", exchange.serverUrl().toString());
    known = file.read();
    Grant last = known.grant();
    lastClient = last == null ? null : last.client();
    Challenge met = ProtectedResource.challenge(exchange);
    challenge = requireNonNullElse(met, Challenge.NONE).or(known.challenge());
    resource = ProtectedResource.discover(exchange, challenge);
    List<String> issuers = resource.issuers();
    if (issuers.isEmpty()) {
      issuer = ownIssuer(exchange, met != null || !known.challenge().equals(Challenge.NONE));
    } else if (lastClient != null && issuers.contains(lastClient.issuer())) {
      issuer = Issuer.discover(exchange, lastClient.issuer());
    } else {
      issuer = Issuer.discover(exchange, issuers.getFirst());
    }
  }

  private static Issuer ownIssuer(Exchange exchange, boolean challenged) throws IOException {
    Issuer described = Issuer.atOrigin(exchange);
    if (described == null && !challenged) {
      throw exchange.failure(
          "login_not_offered",
          "it neither asks for one nor describes one",
          "try it as it is: patchbay tools " + exchange.server());
    }
    return described != null ? described : Issuer.withDefaultPaths(exchange.serverUrl());
  }

  /** The authorization server. */
  public String issuer() {
    return issuer.id();
  }

  /** The port that the entry prescribes for the redirect. */
  public OptionalInt requiredPort() throws PatchbayException {
    String port = exchange.setting("callbackPort");
    if (port.isEmpty()) {
      return OptionalInt.empty();
    }
    if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
      throw exchange.failure(
          "invalid_entry",
          "its \"callbackPort\" is not a number from 1 to 65535",
          "correct the entry");
    }
    return OptionalInt.of(Integer.parseInt(port));
  }

  /** The port with which the last registration can serve again, or 0 if any is as good. */
  public int preferredPort() {
    URI redirect = lastClient == null ? null : Addresses.parse(lastClient.redirect());
    return redirect == null ? 0 : Math.max(0, redirect.getPort());
  }

  /**
   * Registers with the issuer if need be, and makes the request that the user has to approve.
   *
   * @param scope the scopes that the user named, between spaces, or empty
   */
  public Authorization authorize(URI redirect, String scope) throws IOException {
    ClientIdentity client =
        new Registrar(exchange, issuer).identify(lastClient, redirect, clock.instant());
    if (client.isDynamic() && client.equals(lastClient)) {
      // An issuer that has forgotten a client tells only the browser. So unless this login
      // succeeds, the next one registers anew.
      file.update(LoginState::withClientInDoubt);
    }
    Grant grant = new Grant(client, issuer.token().toString(), resource.resource(), scopes(scope));
    return new Authorization(new TokenEndpoint(exchange, grant, clock), file, issuer, redirect);
  }

  private Scopes scopes(String named) {
    Grant last = known.grant();
    Scopes earlier =
        last != null && last.client().issuer().equals(issuer.id()) ? last.scopes() : Scopes.NONE;
    Scopes chosen = Scopes.parse(named).or(Scopes.parse(exchange.setting("scope")));
    // The server's suggestions would undo a narrower choice that the user made before.
    Scopes suggested = challenge.scopes().or(resource.scopes());
    boolean steppingUp = !earlier.isEmpty() && !known.wanted().isEmpty();
    return earlier.plus(steppingUp ? chosen : chosen.or(suggested)).plus(known.wanted());
  }

  @Override
  public void close() {
    exchange.close();
  }
}
