package example.pluginresolution;

import dev.patchbay.api.Variables;
import dev.patchbay.api.environment.Environment;
import dev.patchbay.api.environment.FilePath;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.plugins.environments.Environments;
import dev.patchbay.plugins.resolve.DataFolders;
import dev.patchbay.plugins.resolve.Plugin;
import dev.patchbay.plugins.resolve.PluginResolver;
import dev.patchbay.plugins.roots.PluginRoot;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** Lists what the plugin in a folder ships. The default is the one beside this project's POM. */
public final class PluginResolution {
  private PluginResolution() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args.length == 0 ? "reviewer" : args[0]).toAbsolutePath();
    // The name of one of the user's SSH environments would do as well as LOCAL.
    PluginRoot root = new PluginRoot("example", Environment.LOCAL, new FilePath(folder.toString()));

    Variables variables = new Variables(System.getenv());
    try (Environments environments = new Environments(Folders.resolve(variables), variables)) {
      Optional<Plugin> plugin =
          new PluginResolver(DataFolders.IN_HOME).resolve(root, environments::access);
      plugin.ifPresentOrElse(
          PluginResolution::describe, () -> System.out.println(folder + " is no plugin"));
    }
  }

  private static void describe(Plugin plugin) {
    System.out.println(plugin.name() + ", in the format " + plugin.manifest().format());
    plugin.servers().forEach(s -> System.out.println("server " + s.name()));
    plugin.skills().forEach(s -> System.out.println("skill " + s.name() + ": " + s.description()));
    plugin.hooks().forEach(h -> System.out.println("hook " + h.event() + " for " + h.matcher()));
  }
}
