package dev.patchbay.hub.launch;

import dev.patchbay.persist.registry.Secrets;

/** All that it takes to reach a server for one client. */
public sealed interface Launch permits Executable, Endpoint {

  /** Equal for two clients exactly when the entry resolves alike for them. */
  String identity();

  Secrets secrets();
}
