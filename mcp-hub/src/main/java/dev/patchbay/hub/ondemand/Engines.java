package dev.patchbay.hub.ondemand;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Provider;
import dev.patchbay.api.Providers;
import dev.patchbay.api.Variables;
import dev.patchbay.api.scripts.ScriptEngine;
import dev.patchbay.api.search.ToolSearch;
import dev.patchbay.hub.search.Search;
import org.jspecify.annotations.Nullable;

/**
 * The search and the script engine, each loaded when first used. Any thread may call it, but not
 * under the hub's monitor; its own guards them.
 */
public final class Engines implements AutoCloseable {
  private final Variables variables;
  private @Nullable Search search;
  private @Nullable ScriptEngine scripts;

  public Engines(Variables variables) {
    this.variables = variables;
  }

  synchronized Search search() throws PatchbayException {
    if (search == null) {
      search =
          new Search(
              load(ToolSearch.class, ToolSearch.SELECTOR, "tool search", "codemode"),
              Providers.all(ToolSearch.class));
    }
    return search;
  }

  synchronized ScriptEngine scripts() throws PatchbayException {
    if (scripts == null) {
      scripts = load(ScriptEngine.class, ScriptEngine.SELECTOR, "script engine", "codemode.js");
    }
    return scripts;
  }

  private <P extends Provider> P load(Class<P> spi, String selector, String what, String module)
      throws PatchbayException {
    if (Providers.all(spi).isEmpty()) {
      throw new PatchbayException(
          "no_provider",
          "this build of Patchbay has no " + what,
          "use an image that has the module dev.patchbay."
              + module
              + ", or connect with another --tools");
    }
    return Providers.select(spi, selector, variables);
  }

  @Override
  public synchronized void close() {
    if (scripts != null) {
      scripts.close();
    }
  }
}
