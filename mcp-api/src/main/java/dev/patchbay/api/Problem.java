package dev.patchbay.api;

import java.io.Serializable;

/**
 * Something that went wrong, in the words a user meets.
 *
 * @param code a stable {@code snake_case} word for programs
 * @param message the thing and the cause
 * @param fix the next step
 */
public record Problem(String code, String message, String fix) implements Serializable {

  /** The message and the fix as one text, for places that have room for only one. */
  public String describe() {
    return message + "\n  fix: " + fix;
  }
}
