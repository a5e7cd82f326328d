package dev.patchbay.app.dial;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Problem;
import dev.patchbay.app.terminal.Screen;
import dev.patchbay.app.terminal.Style;
import java.io.IOException;

/** Turns failures into text and exit codes. */
public final class Outcome {
  public static final int SUCCESS = 0;
  public static final int FAILURE = 1;
  public static final int USAGE = 2;

  private Outcome() {}

  public static Problem problemOf(Throwable failure) {
    return switch (failure) {
      case IOException e ->
          PatchbayException.problemOf(e, "check the file's permissions and the disk's free space");
      default ->
          ProviderFailure.of(failure)
              .orElseGet(
                  () ->
                      new Problem(
                          "internal_error",
                          failure.toString(),
                          "this is a bug in Patchbay; please report it"));
    };
  }

  public static int exitCodeOf(Throwable failure) {
    return failure instanceof UsageException ? USAGE : FAILURE;
  }

  public static void print(Problem problem) {
    Screen.ERR.println(
        Style.BAD.of("error:"),
        " ",
        problem.message(),
        "\n  ",
        Style.ACCENT.of("fix:"),
        " ",
        problem.fix());
  }
}
