package dev.patchbay.hub.servers;

import static java.util.Objects.requireNonNull;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.persist.catalog.Catalog;
import dev.patchbay.persist.catalog.CatalogStore;
import dev.patchbay.persist.catalog.Traits;
import dev.patchbay.persist.registry.ServerEntry;
import dev.patchbay.persist.registry.ServerName;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The catalog store, with writes moved off the caller's thread: they wait for the disk, and may
 * fail without harm. Any thread may call it; its monitor guards what is not yet written.
 */
public final class Catalogs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Catalogs.class);

  private record Key(ServerName server, String catalog) {}

  private interface Write {
    void run() throws IOException;
  }

  private final CatalogStore store;
  private final Map<Key, Catalog> unsaved = new HashMap<>();
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());

  public Catalogs(CatalogStore store) {
    this.store = store;
  }

  synchronized @Nullable Catalog load(Placement placement) {
    Key key = new Key(placement.server(), placement.catalogKey());
    Catalog waiting = unsaved.get(key);
    return waiting != null ? waiting : store.load(key.server(), key.catalog()).orElse(null);
  }

  synchronized void save(Placement placement, Catalog catalog) {
    Key key = new Key(placement.server(), placement.catalogKey());
    // One write is queued for each key, however often its catalog changes.
    if (unsaved.put(key, catalog) == null) {
      later(() -> flush(key));
    }
  }

  private void flush(Key key) throws IOException {
    Catalog catalog;
    synchronized (this) {
      catalog = requireNonNull(unsaved.get(key));
    }
    try {
      store.save(key.server(), key.catalog(), catalog);
    } finally {
      synchronized (this) {
        if (!unsaved.remove(key, catalog)) {
          later(() -> flush(key));
        }
      }
    }
  }

  Traits loadTraits(ServerEntry entry) {
    return store.loadTraits(entry);
  }

  void saveTraits(ServerEntry entry, Traits traits) {
    later(() -> store.saveTraits(entry, traits));
  }

  private synchronized void later(Write write) {
    if (writer.isShutdown()) {
      return;
    }
    writer.execute(
        () -> {
          try {
            write.run();
          } catch (IOException e) {
            LOG.warn("a catalog cannot be saved: {}", PatchbayException.reason(e));
          }
        });
  }

  /** Finishes the writes that are queued. */
  @Override
  public void close() {
    synchronized (this) {
      writer.shutdown();
    }
    try {
      writer.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
