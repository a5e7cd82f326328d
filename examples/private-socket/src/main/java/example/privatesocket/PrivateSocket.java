package example.privatesocket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patchbay.api.Providers;
import dev.patchbay.api.Variables;
import dev.patchbay.api.ipc.AddressInUseException;
import dev.patchbay.api.ipc.IpcConnection;
import dev.patchbay.api.ipc.IpcListener;
import dev.patchbay.api.ipc.IpcProvider;
import java.io.IOException;
import java.time.Duration;

/** Listens in this user's private socket directory, and sends itself a greeting. */
public final class PrivateSocket {
  private PrivateSocket() {}

  public static void main(String[] args) throws IOException {
    Variables variables = new Variables(System.getenv());
    IpcProvider ipc = Providers.select(IpcProvider.class, IpcProvider.SELECTOR, variables);
    String address = ipc.address("greeter", variables);

    try (IpcListener listener = ipc.listen(address)) {
      // The client is usually another process, which works out the same address.
      try (IpcConnection client = ipc.dial(address, Duration.ofSeconds(5)).orElseThrow();
          IpcConnection server = listener.accept()) {
        client.output().write("hello".getBytes(UTF_8));
        client.output().flush();
        System.out.println("received " + new String(server.input().readNBytes(5), UTF_8));
      }

      // A dead listener's socket would be taken over. A live one's is not.
      try {
        ipc.listen(address).close();
      } catch (AddressInUseException e) {
        System.out.println("a second listener gets " + e.problem().code());
      }
    }
    System.out.println("still there: " + ipc.dial(address, Duration.ofSeconds(5)).isPresent());
  }
}
