package dev.patchbay.ipc.socket;

import dev.patchbay.testkit.IpcContract;
import dev.patchbay.api.ipc.IpcProvider;
class UnixSocketContractTest extends IpcContract {
  @Override
  protected IpcProvider provider() {
    return new UnixSocketProvider();
  }
}
