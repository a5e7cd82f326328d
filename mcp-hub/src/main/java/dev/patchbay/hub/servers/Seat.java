package dev.patchbay.hub.servers;

import dev.patchbay.api.Variables;
import dev.patchbay.hub.launch.Project;

/**
 * All about a client that decides which process serves it.
 *
 * @param exact whether servers must be offered just what the client itself offers
 * @param hasRoots whether it has given any roots
 */
public record Seat(
    String clientId,
    ClientProfile profile,
    Variables variables,
    Project project,
    boolean exact,
    boolean hasRoots) {}
