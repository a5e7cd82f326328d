package dev.patchbay.persist.catalog;

import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;

/**
 * What was learned about a server from its behaviour.
 *
 * @param readsRoots it asks for roots as it starts, so offering them changes what it does
 * @param isolated it asked a question that could not be traced to one client
 * @param asksFor the features that it tried to use on a client that lacked them
 */
public record Traits(boolean readsRoots, boolean isolated, Set<String> asksFor) {
  public static final Traits NONE = new Traits(false, false, Set.of());

  public Traits {
    asksFor = Collections.unmodifiableSet(new TreeSet<>(asksFor));
  }

  /** Everything that either has learned. */
  public Traits and(Traits other) {
    Set<String> features = new TreeSet<>(asksFor);
    features.addAll(other.asksFor);
    return new Traits(readsRoots || other.readsRoots, isolated || other.isolated, features);
  }
}
