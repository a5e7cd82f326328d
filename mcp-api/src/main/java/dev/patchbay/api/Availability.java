package dev.patchbay.api;

/**
 * Whether a provider can work on this machine.
 *
 * @param reason why it cannot; empty when it can
 */
public record Availability(boolean available, String reason) {
  public static final Availability AVAILABLE = new Availability(true, "");

  public static Availability unavailable(String reason) {
    return new Availability(false, reason);
  }
}
