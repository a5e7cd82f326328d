package dev.patchbay.ipc.socket;

import dev.patchbay.api.ipc.IpcProvider;
import dev.patchbay.testkit.IpcContract;

class UnixSocketContractTest extends IpcContract {
  @Override
  protected IpcProvider provider() {
    return new UnixSocketProvider();
  }
}
