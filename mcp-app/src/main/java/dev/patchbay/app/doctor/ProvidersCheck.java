package dev.patchbay.app.doctor;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.app.providers.Overview;
import dev.patchbay.app.providers.Spi;
import java.util.List;

/** Each third-party provider loads, and each provider that the user chose can be used. */
final class ProvidersCheck implements Check {
  @Override
  public String name() {
    return "providers";
  }

  @Override
  public void run(Examination exam, Findings findings) throws PatchbayException {
    Overview overview = new Overview(exam.invocation(), List.of(Spi.values()));
    for (Overview.Entry entry : overview.entries()) {
      entry.jar().ifPresent(jar -> findings.ok(entry.name(), entry.spi().word() + " from " + jar));
    }
    overview.faults().forEach(fault -> findings.error("", fault.problem()));
  }
}
