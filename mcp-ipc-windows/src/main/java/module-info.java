import org.jspecify.annotations.NullMarked;

/** Named pipes and job objects on Windows. */
@NullMarked
module dev.patchbay.ipc.windows {
  requires dev.patchbay.api;
  requires static org.jspecify;
}
