package dev.patchbay.api;

/** What every provider has, whichever SPI it implements. {@link Providers} finds them. */
public interface Provider {

  /** The name by which a user selects this provider. */
  String name();

  /** Whether it can work on this machine. It should answer quickly, and never throws. */
  Availability availability();
}
