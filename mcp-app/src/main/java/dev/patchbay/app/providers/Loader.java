package dev.patchbay.app.providers;

import dev.patchbay.api.Variables;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Loads third-party providers. Each search looks at the folders afresh, so that a running hub finds
 * a new one, but a jar that has not changed is loaded and tried once. Any thread may call it.
 */
final class Loader {
  static final Duration PATIENCE = Duration.ofSeconds(5);

  /** The working providers of one SPI, and the faults that concern it or may. */
  record Found(List<Trial.Passed> providers, List<Fault> faults) {}

  private record Subject(ProviderModule module, Spi spi, String className) {}

  private final Variables variables;
  private final Duration patience;
  private final Map<Bundle, BundleModules> read = new ConcurrentHashMap<>();
  private final Map<Subject, Trial> tried = new ConcurrentHashMap<>();

  Loader(Variables variables, Duration patience) {
    this.variables = variables;
    this.patience = patience;
  }

  /** Of two that have one name, a built-in one wins, and else the first. */
  Found search(Spi spi, Set<String> builtIn) {
    Places places = new Places(variables);
    List<Fault> faults = new ArrayList<>(places.faults());
    List<Trial> trials = new ArrayList<>();
    for (Bundle bundle : places.bundles()) {
      BundleModules modules = read.computeIfAbsent(bundle, BundleModules::new);
      faults.addAll(modules.faults());
      for (ProviderModule module : modules.providers()) {
        for (String className : module.classes(spi)) {
          trials.add(
              tried.computeIfAbsent(
                  new Subject(module, spi, className),
                  untried -> Trial.start(module, spi, className, variables, patience)));
        }
      }
    }
    Map<String, Trial.Passed> byName = new LinkedHashMap<>();
    for (Trial trial : trials) {
      switch (trial.await()) {
        case Trial.Failed failed -> faults.add(failed.fault());
        case Trial.Passed passed -> {
          Trial.Passed first = byName.get(passed.name());
          if (first != null || builtIn.contains(passed.name())) {
            faults.add(duplicate(spi, passed, first == null ? "this image" : first.jar()));
          } else {
            byName.put(passed.name(), passed);
          }
        }
      }
    }
    return new Found(List.copyOf(byName.values()), faults.stream().distinct().toList());
  }

  private static Fault duplicate(Spi spi, Trial.Passed second, Object first) {
    return Fault.of(
        second.jar(),
        spi,
        "duplicate_provider",
        first + " has a " + spi.word() + " provider named \"" + second.name() + "\" already",
        "remove the jar that you do not want, or give the provider another name");
  }
}
