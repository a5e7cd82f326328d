/** A running program whose state AI clients can reach. */
module example.livesession {
  requires dev.patchbay.session;
}
