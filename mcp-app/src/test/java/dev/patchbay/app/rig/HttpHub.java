package dev.patchbay.app.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;

/**
 * A hub of a sandbox that listens on a free loopback port.
 *
 * @param report what {@code serve --json} printed
 * @param log what it writes to its standard error
 */
public record HttpHub(Process process, Json report, Path log) {

  public static HttpHub start(Sandbox box, String... options) throws Exception {
    Path out = Files.createTempFile(box.root, "serve", ".out");
    Path log = Files.createTempFile(box.root, "serve", ".err");
    ProcessBuilder serve = box.command("serve", "--json", "--listen", "127.0.0.1:0");
    Collections.addAll(serve.command(), options);
    Process process = box.start(serve.redirectOutput(out.toFile()).redirectError(log.toFile()));
    Await.until(
        "the hub listens", () -> !process.isAlive() || Files.readString(out).endsWith("\n"));
    assertThat(process.isAlive()).as(Files.readString(out) + Files.readString(log)).isTrue();
    return new HttpHub(process, Json.parse(Files.readString(out, UTF_8)), log);
  }

  public URI url() {
    return URI.create(report.get("url").text(""));
  }

  public String token() throws IOException {
    return Files.readString(Path.of(report.get("tokenFile").text(""))).strip();
  }

  /** A client of a path, with the token if there is one. */
  public WebClient at(String path) throws IOException {
    WebClient client = WebClient.of(url().resolve(path));
    return report.get("tokenFile").text() == null
        ? client
        : client.with("Authorization", "Bearer " + token());
  }

  public boolean logged(String words) throws IOException {
    return Files.readString(log).contains(words);
  }

  /** A sample's value, or 0 if there is none yet. */
  public double metric(String sample) throws Exception {
    return at("/metrics")
        .send("GET")
        .body()
        .lines()
        .filter(line -> line.startsWith(sample + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(sample.length())))
        .sum();
  }
}
