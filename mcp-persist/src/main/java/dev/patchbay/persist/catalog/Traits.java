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
 * @param era how a conversation with it opens
 */
public record Traits(boolean readsRoots, boolean isolated, Set<String> asksFor, Era era) {
  public static final Traits NONE = new Traits(false, false, Set.of());

  /** What probing a server has shown. */
  public enum Era {
    UNKNOWN,
    /** It does not answer {@code server/discover}. */
    HANDSHAKE,
    /** It answers {@code server/discover}, and may answer {@code initialize} too. */
    STATELESS,
    /** It refuses {@code initialize}. */
    STATELESS_ONLY
  }

  public Traits(boolean readsRoots, boolean isolated, Set<String> asksFor) {
    this(readsRoots, isolated, asksFor, Era.UNKNOWN);
  }

  public Traits {
    asksFor = Collections.unmodifiableSet(new TreeSet<>(asksFor));
  }

  /** Everything that either has learned. Where the eras contradict, the other's counts. */
  public Traits and(Traits other) {
    Set<String> features = new TreeSet<>(asksFor);
    features.addAll(other.asksFor);
    return new Traits(
        readsRoots || other.readsRoots,
        isolated || other.isolated,
        features,
        other.era == Era.UNKNOWN || (other.era == Era.STATELESS && era == Era.STATELESS_ONLY)
            ? era
            : other.era);
  }
}
