package dev.patchbay.persist.catalog;

import dev.patchbay.protocol.json.Json;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** Names things by their content. */
public final class Digest {

  private Digest() {}

  /** The SHA-256, in hexadecimal, of the parts as a compact JSON array of strings. */
  public static String of(List<String> parts) {
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(Json.strings(parts).toBytes());
      return HexFormat.of().formatHex(hash);
    } catch (NoSuchAlgorithmException everyJdkHasIt) {
      throw new IllegalStateException(everyJdkHasIt);
    }
  }
}
