package dev.patchbay.app.cli;

import dev.patchbay.app.dial.Outcome;
import dev.patchbay.app.doctor.Doctor;
import dev.patchbay.app.doctor.Finding;
import dev.patchbay.app.terminal.Phrases;
import dev.patchbay.app.terminal.Style;
import dev.patchbay.app.terminal.Text;
import dev.patchbay.protocol.json.Json;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description = "Check the files, the hub, the servers and the AI clients, and name each fix.",
    footer = {"%nExamples:", "  patchbay doctor", "  patchbay doctor --no-start --json"})
final class DoctorCommand extends ReportingCommand {
  @Option(names = "--no-start", description = "Start no hub or server, and ask no keyring.")
  boolean noStart;

  @Override
  public Integer call() {
    List<Finding> findings = Doctor.examine(invocation(), !noStart, this::progress);
    long errors = count(findings, Finding.Status.ERROR);
    long warnings = count(findings, Finding.Status.WARNING);
    List<Text> lines = new ArrayList<>(findings.stream().map(DoctorCommand::render).toList());
    lines.add(
        Text.of(
            "\n",
            errors + warnings == 0
                ? "Nothing is wrong."
                : Phrases.counted(errors, "error")
                    + ", "
                    + Phrases.counted(warnings, "warning")
                    + "."));
    report(
        Json.object()
            .with("ok", errors == 0)
            .with("errors", errors)
            .with("warnings", warnings)
            .with("findings", Json.array(findings.stream().map(Finding::toJson).toList())),
        Text.join("\n", lines));
    return errors == 0 ? Outcome.SUCCESS : Outcome.FAILURE;
  }

  private static Text render(Finding finding) {
    String word = finding.status().word();
    String indent = "\n" + " ".repeat(20);
    Text line =
        Text.of(
            Text.state(word),
            " ".repeat(9 - word.length()),
            "%-10s ".formatted(finding.check()),
            finding.message().replace("\n", indent));
    return finding.fix().isEmpty()
        ? line
        : Text.of(line, indent, Style.ACCENT.of("fix:"), " ", finding.fix());
  }

  private static long count(List<Finding> findings, Finding.Status status) {
    return findings.stream().filter(finding -> finding.status() == status).count();
  }
}
