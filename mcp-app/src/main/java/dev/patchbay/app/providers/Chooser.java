package dev.patchbay.app.providers;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.app.dial.HubLink;
import dev.patchbay.app.dial.HubLocator;
import dev.patchbay.app.dial.Invocation;
import dev.patchbay.app.dial.UsageException;
import dev.patchbay.hub.control.Control;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changes the lasting choice of one SPI's provider, if the change can work. */
public final class Chooser {
  private final Invocation invocation;
  private final Spi spi;
  private final String selector;

  public Chooser(Invocation invocation, Spi spi) throws UsageException {
    this.invocation = invocation;
    this.spi = spi;
    this.selector =
        spi.selector()
            .orElseThrow(
                () ->
                    new UsageException(
                        "every " + spi.word() + " provider is used where it is named",
                        "choose for one of: " + String.join(", ", Spi.choosable())));
  }

  /** Chooses a provider or, with null, none. Returns what the user should know, a sentence each. */
  public List<String> choose(@Nullable String name) throws IOException {
    List<String> notes = new ArrayList<>();
    if (name != null) {
      Overview overview = new Overview(invocation, List.of(spi));
      Path folder = overview.folder();
      if (usable(overview, name).jar().filter(jar -> !jar.startsWith(folder)).isPresent()) {
        notes.add("only commands that have " + Places.VARIABLE + " find it; all look in " + folder);
      }
    }
    Choices choices = new Choices(invocation.folders());
    if (!choices.of(spi).equals(Optional.ofNullable(name))) {
      consequence().ifPresent(notes::add);
      choices.set(spi, name);
    }
    invocation
        .variables()
        .get(selector)
        .filter(other -> !other.equals(name))
        .ifPresent(other -> notes.add(selector + "=" + other + " wins wherever it is set"));
    return notes;
  }

  /** The name may be in a jar that was skipped, so a refusal tells of those. */
  private Overview.Entry usable(Overview overview, String name) throws PatchbayException {
    try {
      return overview.usable(spi, name);
    } catch (PatchbayException e) {
      overview.skipped().forEach(fault -> AddOns.warn(fault.problem()));
      throw e;
    }
  }

  private Optional<String> consequence() throws IOException {
    if (spi == Spi.SECRET_STORE) {
      return Optional.of("secrets stay where they are until they are set again or moved");
    }
    if (spi == Spi.SCHEDULER || !isHubRunning()) {
      return Optional.empty();
    }
    if (spi == Spi.IPC) {
      throw new PatchbayException(
          "hub_running",
          "the hub is running, and no command could reach it through another provider",
          "patchbay stop");
    }
    return Optional.of("the running hub may keep its provider until: patchbay stop");
  }

  private boolean isHubRunning() {
    try (HubLink link = new HubLocator(invocation).find(Control.STATUS, Json.object())) {
      return link != null;
    } catch (IOException unreachable) {
      // A choice that has cut the way to the hub must still be undone.
      return false;
    }
  }
}
