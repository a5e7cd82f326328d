/** A socket that only this user can reach. */
module example.privatesocket {
  requires dev.patchbay.ipc;
}
