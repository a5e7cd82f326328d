package dev.patchbay.app;

import org.junit.jupiter.api.BeforeEach;

class JavaRelayIT extends RelayContract {

  @BeforeEach
  void chooseIt() {
    box.env.put("PATCHBAY_RELAY", "java");
  }
}
