package dev.patchbay.persist.registry;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  private static String masked(String entry) throws IOException {
    JsonNode registry =
        new ObjectMapper().readTree("{\"servers\":{\"auth\":" + entry.replace('\'', '"') + "}}");
    return Secrets.mask(registry).path("servers").path("auth").toString().replace('"', '\'');
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'command':'x','env':{'A':'§'},'saved':{'B':'§'}}",
        "{'headers':{'A':'§','B':'Bearer ${secret:b}','C':'${C}'}}",
        "{'args':['--api-key','§','--port','80','--auth','--verbose']}",
        "{'args':['--token=§','Authorization: §']}",
        "{'args':['-c','serve --token § --port 80']}",
        "{'args':['-c','serve --password \\'§ §\\' --port 80']}",
        "{'args':['postgres://me:§@host/db','https://§@host']}",
        "{'url':'https://host/mcp?§'}",
        "{'oauth':{'client':'§'},'apiKey':'§'}"
      })
  void masksTheSecretAndNothingElse(String entry) throws IOException {
    assertThat(masked(entry.replace("§", "hunter2")))
        .isEqualTo(entry.replace("§ §", "§").replace("§", Secrets.MASK));
  }

  @Test
  void masksADefaultAndATokenThatTellsItself() throws Exception {
    assertThat(masked("{'env':{'A':'${A:-hunter2}'},'args':['ghp_0123456789']}"))
        .isEqualTo("{'env':{'A':'***'},'args':['***']}");
  }

  @Test
  void masksAllOfASecretThatHoldsAnother() throws Exception {
    assertThat(masked("{'url':'https://me:abc@host/?t=abcdef'}"))
        .isEqualTo("{'url':'https://me:***@host/?***'}");
  }

  @Test
  void copesWithALongRunOfVariables() throws Exception {
    String entry = "{'env':{'A':'" + "${A}".repeat(20_000) + "'}}";
    assertThat(masked(entry)).isEqualTo(entry);
  }

  @Test
  void hidesAProcesssSecretsInItsOutputButNotOrdinaryWords() throws Exception {
    Secrets secrets =
        Secrets.of(
            List.of("--token", "t0ken"),
            Map.of(
                    "AUTH",
                    "Bearer hunter2",
                    "PEM",
                    "first-line\nsecond-line",
                    "MODE",
                    "debug",
                    "DIR",
                    "/var/lib/data")
                .entrySet());
    assertThat(secrets.hide("t0ken hunter2 second-line debug /var/lib/data"))
        .isEqualTo("*** *** *** debug /var/lib/data");
    assertThat(secrets.toString()).doesNotContain("hunter2");
  }

  @Test
  void hidesSecretsThatOverlap() throws Exception {
    Secrets secrets = Secrets.of(List.of("--key", "abcdef", "--pass", "defghi"), List.of());
    assertThat(secrets.hide("<abcdefghi>")).isEqualTo("<***>");
  }
}
