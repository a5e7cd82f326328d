package dev.patchbay.hub.servers;

import dev.patchbay.api.Variables;
import dev.patchbay.hub.launch.Project;

/**
 * All about a client that decides which process serves it.
 *
 * @param exact whether servers must be offered just what the client itself offers
 */
public record Seat(
    String clientId, ClientProfile profile, Variables variables, Project project, boolean exact) {

  /** True if the client or its user said what the project is, so that it is no guess. */
  boolean namesProject() {
    return profile.offersRoots() || project.source().equals("flag");
  }
}
