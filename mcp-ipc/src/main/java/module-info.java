import org.jspecify.annotations.NullMarked;

/** The private socket directory, and Unix sockets that only their owner can use. */
@NullMarked
module dev.patchbay.ipc {
  requires transitive dev.patchbay.api;
  requires jdk.net;
  requires org.newsclub.net.unix;
  requires static org.jspecify;

  exports dev.patchbay.ipc.directory;

  provides dev.patchbay.api.ipc.IpcProvider with
      dev.patchbay.ipc.socket.UnixSocketProvider;
}
