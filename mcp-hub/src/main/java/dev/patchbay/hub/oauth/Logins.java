package dev.patchbay.hub.oauth;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.hub.launch.Endpoint;
import dev.patchbay.hub.web.Credentials;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.persist.registry.ServerName;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The logins of one user, shared by all clients. */
public final class Logins {

  public Logins(Folders folders) {}

  public Credentials credentials(ServerName server, Endpoint endpoint) {
    return new Credentials() {
      @Override
      public @Nullable String authorization() {
        return null;
      }

      @Override
      public void refused(@Nullable String sent, int status, List<String> challenges)
          throws IOException {
        throw new PatchbayException(
            "login_required",
            "server \"" + server + "\" needs a login",
            "patchbay login " + server);
      }
    };
  }
}
