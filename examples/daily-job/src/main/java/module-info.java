/** A job for the system's own scheduler. */
module example.dailyjob {
  requires dev.patchbay.api;
}
