package dev.patchbay.app.providers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.persist.files.FileMutex;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.persist.files.PrivateFiles;
import dev.patchbay.persist.files.StateFile;
import dev.patchbay.persist.jsonc.TextFile;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.json.JsonException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The providers that the user has chosen lastingly, since AI clients strip the environment. */
public final class Choices {
  private static final int VERSION = 1;
  private static final String USE = "use";

  private final Folders folders;

  public Choices(Folders folders) {
    this.folders = folders;
  }

  public Path path() {
    return folders.config().resolve("providers.json");
  }

  /** Every relay asks this as it starts, so without the file it costs one stat. */
  Optional<String> bySelector(String selector) throws PatchbayException {
    if (!path().toFile().exists()) {
      return Optional.empty();
    }
    for (Spi spi : Spi.values()) {
      if (spi.selector().orElse("").equals(selector)) {
        return of(spi);
      }
    }
    return Optional.empty();
  }

  public Optional<String> of(Spi spi) throws PatchbayException {
    return Optional.ofNullable(read().get(USE).get(spi.word()).text());
  }

  /** The keys that choose nothing, such as a misspelt SPI. */
  List<String> strays() throws PatchbayException {
    return read().get(USE).fields().keySet().stream()
        .filter(key -> !Spi.choosable().contains(key))
        .toList();
  }

  /** Stores a choice or, with null, drops it. All else in the file stays. */
  public void set(Spi spi, @Nullable String name) throws IOException {
    if (of(spi).equals(Optional.ofNullable(name))) {
      return;
    }
    FileMutex lock =
        FileMutex.take(folders.state().resolve("providers.lock"), Duration.ofSeconds(10))
            .orElseThrow(
                () ->
                    new PatchbayException(
                        "file_busy", "another command is still changing " + path(), "try again"));
    try (lock) {
      Json content = read();
      Json use = content.has(USE) ? content.get(USE) : Json.object();
      use = name == null ? use.without(spi.word()) : use.with(spi.word(), name);
      // A link into the user's dotfiles stays a link.
      PrivateFiles.write(
          Files.exists(path()) ? path().toRealPath() : path(),
          (content.with("version", VERSION).with(USE, use) + "\n").getBytes(UTF_8));
    }
  }

  private Json read() throws PatchbayException {
    String text = TextFile.read(path()).text();
    Json content;
    try {
      content = text.isBlank() ? Json.object() : Json.parse(text);
    } catch (JsonException e) {
      throw malformed("it is not JSON (" + e.getMessage() + ")");
    }
    long version = content.has("version") ? content.get("version").number(-1) : VERSION;
    if (version > VERSION) {
      throw StateFile.newerFormat(path(), version, VERSION);
    }
    if (!content.isObject() || version != VERSION) {
      throw malformed("it must be an object whose \"version\" is " + VERSION);
    }
    if (content.has(USE) && !content.get(USE).isObject()) {
      throw malformed("\"use\" must be an object");
    }
    for (Map.Entry<String, Json> choice : content.get(USE).fields().entrySet()) {
      if (choice.getValue().text("").isEmpty()) {
        throw malformed(Json.of(choice.getKey()) + " must be the name of a provider");
      }
    }
    return content;
  }

  private PatchbayException malformed(String cause) {
    return new PatchbayException(
        "malformed_file",
        path() + " cannot be used: " + cause,
        "correct it, or delete it to go back to the usual providers; it was left as it is");
  }
}
