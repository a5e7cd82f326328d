package dev.patchbay.hub.front;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * What a network client asks to be served.
 *
 * @param server the one server to show under its own names, or null for all of them
 * @param project its project folder on the hub's machine, or null if it is in none
 */
public record Route(@Nullable String server, @Nullable Path project) {}
