package com.example.cron;

/** Text as one word of a POSIX shell. */
final class Shell {
  private static final String APOSTROPHE = "'\"'\"'";

  private Shell() {}

  static String quote(String word) {
    return "'" + word.replace("'", APOSTROPHE) + "'";
  }

  /** The inverse of {@link #quote}. */
  static String unquote(String word) {
    return word.substring(1, word.length() - 1).replace(APOSTROPHE, "'");
  }
}
