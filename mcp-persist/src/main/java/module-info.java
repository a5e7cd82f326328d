import org.jspecify.annotations.NullMarked;

/** What Patchbay keeps on disk, all of it private to the user. */
@NullMarked
module dev.patchbay.persist {
  requires transitive com.fasterxml.jackson.databind;
  requires transitive dev.patchbay.api;
  requires transitive dev.patchbay.protocol;
  requires static org.jspecify;

  exports dev.patchbay.persist.catalog;
  exports dev.patchbay.persist.files;
  exports dev.patchbay.persist.registry;
}
