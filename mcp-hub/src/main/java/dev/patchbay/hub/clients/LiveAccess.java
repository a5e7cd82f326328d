package dev.patchbay.hub.clients;

import dev.patchbay.api.Problem;
import dev.patchbay.persist.registry.Profile;
import dev.patchbay.protocol.json.Json;

/** Whether a client may see live sessions at all. */
record LiveAccess(Session client) {

  boolean admits(Profile profile) {
    String only = client.attach().server();
    // A session runs code in the user's own process, so no wildcard opens it to the network.
    return (only == null || only.equals(LiveBindings.NAME))
        && profile.includes(LiveBindings.NAME)
        && (!client.attach().network() || profile.servers().patterns().contains(LiveBindings.NAME));
  }

  Problem refusal() {
    return new Problem(
        "server_hidden",
        client.attach().network()
            ? "live sessions are offered over the network only under a profile that names them"
            : "live sessions are not in profile " + Json.of(client.attach().selection().profile()),
        "name \"session\" among a profile's servers; see: patchbay profile list");
  }
}
