package dev.patchbay.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What every provider has, whichever SPI it implements. */
public interface Provider {

  /** The name by which a user selects this provider. */
  String name();

  /** Whether it can work on this machine. It should answer quickly, and never throws. */
  Availability availability();

  /**
   * Picks the provider with the wanted name or, with no wish, the only one that is available.
   *
   * @param variable the environment variable that holds the wanted name
   * @throws PatchbayException listing what was found, if that leaves none or several
   */
  static <P extends Provider> P select(Iterable<P> found, String variable, Variables variables)
      throws PatchbayException {
    Optional<String> wanted = variables.get(variable);
    List<P> fitting = new ArrayList<>();
    List<String> seen = new ArrayList<>();
    List<String> usable = new ArrayList<>();
    for (P provider : found) {
      Availability availability = provider.availability();
      seen.add(
          availability.available()
              ? provider.name()
              : provider.name() + " (" + availability.reason() + ")");
      if (availability.available()) {
        usable.add(provider.name());
        if (wanted.orElse(provider.name()).equals(provider.name())) {
          fitting.add(provider);
        }
      }
    }
    if (fitting.size() == 1) {
      return fitting.getFirst();
    }
    throw new PatchbayException(
        "no_provider",
        (fitting.isEmpty() ? "no provider fits " : "several providers fit ")
            + variable
            + "="
            + wanted.orElse("")
            + "; found: "
            + (seen.isEmpty() ? "none" : String.join(", ", seen)),
        Nearest.hint(wanted.orElse(""), usable)
            + "set "
            + variable
            + " to the name of an available provider");
  }
}
