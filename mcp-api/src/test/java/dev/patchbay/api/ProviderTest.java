package dev.patchbay.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ProviderTest {
  private record Named(String name, Availability availability) implements Provider {}

  private static final Named UNIX = new Named("unix", Availability.AVAILABLE);
  private static final Named OTHER = new Named("other", Availability.AVAILABLE);
  private static final Named PIPE = new Named("pipe", Availability.unavailable("not Windows"));

  private static Named select(String wish, Named... found) throws PatchbayException {
    return Provider.select(List.of(found), "PICK", new Variables(Map.of("PICK", wish)));
  }

  @Test
  void picksTheOnlyAvailableProvider() throws Exception {
    assertThat(select("", PIPE, UNIX)).isEqualTo(UNIX);
  }

  @Test
  void picksTheWantedProvider() throws Exception {
    assertThat(select("other", UNIX, OTHER)).isEqualTo(OTHER);
  }

  @Test
  void neverLetsTheFirstOfSeveralWin() throws Exception {
    assertThatThrownBy(() -> select("", UNIX, OTHER))
        .hasMessageContainingAll("several", "unix, other");
  }

  @Test
  void saysWhyTheWantedProviderIsUnavailable() throws Exception {
    assertThatThrownBy(() -> select("pipe", UNIX, PIPE))
        .hasMessage("no provider fits PICK=pipe; found: unix, pipe (not Windows)");
  }

  @Test
  void saysThatNoneWasFound() throws Exception {
    assertThatThrownBy(() -> select("")).hasMessageEndingWith("found: none");
  }
}
