package dev.patchbay.hub.control;

import dev.patchbay.api.Variables;
import dev.patchbay.protocol.json.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who a client is and what it wants.
 *
 * @param server the one server to show under its own names, or null for all of them
 * @param project the project folder that the user named, or null
 * @param command true for a shell command, which would rather wait than get a partial list
 * @param resume the state of a connection to an earlier hub, or {@link Json#MISSING}
 */
public record Attach(
    long pid,
    Path cwd,
    Variables variables,
    @Nullable String server,
    @Nullable Path project,
    boolean command,
    Json resume) {

  public static Attach fromJson(Json json) {
    Map<String, String> variables = new HashMap<>();
    json.get("env").fields().forEach((name, value) -> variables.put(name, value.text("")));
    String project = json.get("project").text();
    return new Attach(
        json.get("pid").number(0),
        Path.of(json.get("cwd").text("/")),
        new Variables(variables),
        json.get("server").text(),
        project == null ? null : Path.of(project),
        json.get("command").isTrue(),
        json.get("resume"));
  }

  public Json toJson() {
    return Json.object()
        .with("pid", pid)
        .with("cwd", cwd.toString())
        .with("env", Json.object(variables.all()))
        .with("server", server)
        .with("project", project == null ? null : project.toString())
        .with("command", command)
        .with("resume", resume);
  }

  public Attach resuming(Json state) {
    return new Attach(pid, cwd, variables, server, project, command, state);
  }
}
