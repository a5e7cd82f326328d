import org.jspecify.annotations.NullMarked;

/** Publishes tools from a running program as a live session. */
@NullMarked
module dev.patchbay.session {
  requires dev.patchbay.ipc;
  requires dev.patchbay.protocol;
  requires static org.jspecify;
}
