package dev.patchbay.image;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Starts an image on Windows. */
record WindowsLauncher(Optional<Path> jmods) implements Launcher {
  private static final String MAIN = "dev.patchbay.app/dev.patchbay.app.Main";

  @Override
  public void install(Kit kit, Path image) throws IOException {
    String script = "@\"%~dp0java.exe\" %PATCHBAY_JAVA_OPTS% -m " + MAIN + " %*\r\n";
    Trees.write(image.resolve("bin/patchbay.cmd"), script.getBytes(US_ASCII));
  }

  @Override
  public List<String> command(Path image) {
    return List.of(image.resolve("bin/patchbay.cmd").toString());
  }
}
