package dev.patchbay.app.dial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Problem;
import dev.patchbay.api.Variables;
import dev.patchbay.api.ipc.IpcProvider;
import dev.patchbay.api.scripts.ScriptEngine;
import dev.patchbay.api.search.ToolSearch;
import dev.patchbay.hub.control.Control;
import dev.patchbay.hub.control.HubFiles;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.persist.files.PrivateFiles;
import dev.patchbay.protocol.json.Json;
import dev.patchbay.protocol.json.JsonException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts a hub that is nobody's child, and watches it come up. */
public final class HubStarter {

  /** The command line of a hub that a client starts. */
  public static final List<String> ARGUMENTS = List.of("serve", "--on-demand");

  /** What such a hub prints once it listens. If it gives up, it prints its problem as JSON. */
  public static final String READY = "listening";

  /** Beside those that place its files, all that a hub keeps of its starter's environment. */
  private static final List<String> KEPT =
      List.of(
          "PATCHBAY_SOCKET_DIR",
          "XDG_RUNTIME_DIR",
          "TMPDIR",
          IpcProvider.SELECTOR,
          ScriptEngine.SELECTOR,
          ToolSearch.SELECTOR,
          "PATCHBAY_JAVA_OPTS");

  /** The shell exits at once, so a client that kills its whole process tree misses the hub. */
  private static final String DETACH = "out=$1; shift; \"$@\" </dev/null >\"$out\" 2>&1 & echo $!";

  private final HubFiles files;
  private final long pid;

  private HubStarter(HubFiles files, long pid) {
    this.files = files;
    this.pid = pid;
  }

  /**
   * Only the holder of the start lock may call it.
   *
   * @param borrowed whether the hub is to serve this process alone
   */
  static HubStarter start(Path launcher, Variables variables, HubFiles files, boolean borrowed)
      throws IOException {
    Files.deleteIfExists(files.startOutput());
    PrivateFiles.append(files.startOutput()).close();
    List<String> command =
        new ArrayList<>(
            List.of(
                "/bin/sh",
                "-c",
                DETACH,
                "sh",
                files.startOutput().toString(),
                launcher.toString()));
    command.addAll(ARGUMENTS);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(new File("/"))
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    for (Map.Entry<String, String> variable : variables.all().entrySet()) {
      if (KEPT.contains(variable.getKey()) || Folders.VARIABLES.contains(variable.getKey())) {
        builder.environment().put(variable.getKey(), variable.getValue());
      }
    }
    if (borrowed) {
      builder.environment().put(Control.HUB_FOR, Long.toString(ProcessHandle.current().pid()));
    }
    Process shell = builder.start();
    shell.getOutputStream().close();
    try (InputStream out = shell.getInputStream()) {
      return new HubStarter(files, Json.parse(out.readAllBytes()).number(0));
    } catch (JsonException noPid) {
      throw new PatchbayException(
          "hub_start_failed",
          "the hub's process could not be created",
          "check the user's limit on processes",
          noPid);
    }
  }

  /**
   * True once this hub listens, or has found that another does.
   *
   * @throws PatchbayException with the hub's own complaint, if it gave up
   */
  boolean isSettled() throws IOException {
    boolean alive = isAlive(pid);
    String output = new String(Files.readAllBytes(files.startOutput()), UTF_8).strip();
    Problem complaint = complaint(output.substring(output.lastIndexOf('\n') + 1));
    if (complaint != null && !complaint.code().equals("hub_running")) {
      throw new PatchbayException(complaint);
    }
    if (complaint != null
        || output.endsWith(READY)
        || files.address().read().get("pid").number(0) == pid) {
      return true;
    }
    if (!alive) {
      throw new PatchbayException(
          "hub_start_failed",
          "the hub exited as it started" + (output.isEmpty() ? "" : ":\n" + output),
          "run \"patchbay serve\" to see why");
    }
    return false;
  }

  /** False also for a process that has exited and that nobody has reaped. */
  public static boolean isAlive(long pid) {
    Optional<ProcessHandle> process = ProcessHandle.of(pid);
    return process.isPresent() && process.get().info().command().isPresent();
  }

  private static @Nullable Problem complaint(String line) {
    try {
      return line.startsWith("{") ? Control.problem(Json.parse(line)) : null;
    } catch (JsonException stillBeingWritten) {
      return null;
    }
  }
}
