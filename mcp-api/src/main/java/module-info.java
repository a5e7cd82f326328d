import org.jspecify.annotations.NullMarked;

/** Patchbay's service provider interfaces and their value types. */
@NullMarked
module dev.patchbay.api {
  requires static org.jspecify;

  exports dev.patchbay.api;
  exports dev.patchbay.api.clients;
  exports dev.patchbay.api.environment;
  exports dev.patchbay.api.ipc;
  exports dev.patchbay.api.process;
  exports dev.patchbay.api.schedule;
  exports dev.patchbay.api.scripts;
  exports dev.patchbay.api.search;
  exports dev.patchbay.api.secrets;
  exports dev.patchbay.api.wrappers;
}
