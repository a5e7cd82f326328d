package dev.patchbay.hub.launch;

import dev.patchbay.api.Variables;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The variables that a server gets from the calling client without asking for them. */
final class BaseEnvironment {
  private static final Set<String> NAMES =
      Set.of(
          """
          HOME USER LOGNAME SHELL TERM TMPDIR TZ LANG LANGUAGE
          HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
          SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
          DISPLAY WAYLAND_DISPLAY XAUTHORITY DBUS_SESSION_BUS_ADDRESS SSH_AUTH_SOCK GPG_AGENT_INFO
          """
              .strip()
              .split("\\s+", -1));

  private BaseEnvironment() {}

  static Map<String, String> from(Variables client) {
    Map<String, String> base = new TreeMap<>(client.all());
    base.keySet()
        .removeIf(
            name -> !NAMES.contains(name) && !name.startsWith("LC_") && !name.startsWith("XDG_"));
    return base;
  }
}
