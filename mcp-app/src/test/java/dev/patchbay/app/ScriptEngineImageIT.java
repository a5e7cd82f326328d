package dev.patchbay.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.patchbay.app.rig.OnImage;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ScriptEngineImageIT extends OnImage {

  @Test
  void theCommandResolvesTheProviderButNoneOfTheEngine() throws Exception {
    assumeTrue(System.getProperty("no-scripts") == null, "the image has no script engine");
    ProcessBuilder version = box.command("--version");
    version.environment().put("PATCHBAY_JAVA_OPTS", "--show-module-resolution");

    assertThat(box.run(version).out())
        .contains("dev.patchbay.codemode.js")
        .doesNotContain("org.graalvm");
  }

  /** The linker leaves some of ICU's data out, and compresses the rest. */
  @Test
  void everyPartOfIntlHasItsData() throws Exception {
    assumeTrue(System.getProperty("no-scripts") == null, "the image has no script engine");
    Path script =
        Files.writeString(
            box.root.resolve("intl.js"),
            """
        return [
          new Intl.DateTimeFormat("de", { month: "long", timeZone: "Asia/Tokyo", timeZoneName: "long" }).format(0),
          new Intl.NumberFormat("fr", { style: "unit", unit: "meter", unitDisplay: "long" }).format(2),
          new Intl.DisplayNames("es", { type: "currency" }).of("EUR"),
          new Intl.DisplayNames("it", { type: "region" }).of("DE"),
          new Intl.RelativeTimeFormat("nl", { numeric: "auto" }).format(-1, "day"),
          new Intl.ListFormat("pt").format(["a", "b"]),
          new Intl.PluralRules("pl").select(3),
          ["ä", "z"].sort(new Intl.Collator("sv").compare).join(""),
          [...new Intl.Segmenter("th", { granularity: "word" }).segment("ภาษาไทย")].length,
          "I".toLocaleLowerCase("tr"),
          new TextDecoder("utf-16le").decode(new Uint8Array([104, 0])),
        ].join("|").replace(/\\s/g, " ");
        """);

    assertThat(box.ok("run", script.toString()).out())
        .contains(
            "Januar", "Japanische Normalzeit|2 mètres|euro|Germania|gisteren|a e b|few|zä|2|ı|h");
  }
}
