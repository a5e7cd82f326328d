package dev.patchbay.plugins.ssh;

import dev.patchbay.api.environment.EnvironmentProvider;
import dev.patchbay.testkit.EnvironmentContract;
import dev.patchbay.testkit.rig.LoopbackSshd;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

class SshProviderTest extends EnvironmentContract {
  private static LoopbackSshd sshd;

  @BeforeAll
  static void startSshd(@TempDir Path scratch) throws IOException {
    sshd = LoopbackSshd.start(scratch);
  }

  @AfterAll
  static void stopSshd() throws IOException {
    if (sshd != null) {
      sshd.close();
    }
  }

  @Override
  protected EnvironmentProvider provider() {
    return new SshProvider();
  }

  @Override
  protected URI address() {
    return sshd.address();
  }
}
