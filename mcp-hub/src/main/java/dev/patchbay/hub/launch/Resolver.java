package dev.patchbay.hub.launch;

import static java.util.Objects.requireNonNullElse;

import dev.patchbay.api.PatchbayException;
import dev.patchbay.api.Variables;
import dev.patchbay.api.process.Program;
import dev.patchbay.persist.catalog.Digest;
import dev.patchbay.persist.files.Folders;
import dev.patchbay.persist.masking.Secrets;
import dev.patchbay.persist.registry.Scope;
import dev.patchbay.persist.registry.ServerEntry;
import dev.patchbay.persist.registry.Template;
import dev.patchbay.protocol.json.Json;
import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out what one registry entry means for one client. */
public final class Resolver {

  private static final URI SEALED = URI.create("sealed:address");
  private static final boolean WINDOWS = File.separatorChar == '\\';
  private static final String HOME = WINDOWS ? "USERPROFILE" : "HOME";

  private final ServerEntry entry;
  private final Variables client;
  private final @Nullable Path project;
  private final Path home;
  private final SecretValues secrets;
  private final @Nullable String identity;
  private final List<Map.Entry<String, String>> sensitive = new ArrayList<>();

  /** {@code identity} is that of the first resolution, if this is the second. */
  private Resolver(
      ServerEntry entry,
      Variables client,
      @Nullable Path project,
      Path home,
      SecretValues secrets,
      @Nullable String identity) {
    this.entry = entry;
    this.client = client;
    this.project = project;
    this.home = home;
    this.secrets = secrets;
    this.identity = identity;
  }

  /** Fills in the entry's variables and finds its program. Starts nothing, and asks no store. */
  public static Launch resolve(
      ServerEntry entry, Variables client, @Nullable Path project, Path home, SecretSource secrets)
      throws PatchbayException {
    try {
      return new Resolver(entry, client, project, home, SecretValues.standIns(secrets), null)
          .resolve();
    } catch (PatchbayException e) {
      throw didNotStart(entry, e);
    }
  }

  /** Also reads the secrets' values, and so may wait for a keyring. */
  public static Launch resolveFully(
      ServerEntry entry, Variables client, @Nullable Path project, Folders folders)
      throws PatchbayException {
    Launch sealed = resolve(entry, client, project, folders.home(), new SecretSource(folders));
    try {
      return sealed.unseal();
    } catch (PatchbayException e) {
      throw didNotStart(entry, e);
    }
  }

  private static PatchbayException didNotStart(ServerEntry entry, PatchbayException cause) {
    return new PatchbayException(
        cause.problem().code(),
        "server \"" + entry.name() + "\" did not start: " + cause.getMessage(),
        cause.problem().fix());
  }

  private Launch resolve() throws PatchbayException {
    try {
      return switch (entry.target()) {
        case ServerEntry.Program program ->
            program.on().isEmpty() ? launch(program) : launchElsewhere(program);
        case ServerEntry.Remote remote -> endpoint(remote);
      };
    } catch (InvalidPathException e) {
      throw failure("invalid_entry", "a path in its entry is not valid here", "correct the entry");
    }
  }

  private Launch.@Nullable Seal seal(String digest) {
    return identity != null
        ? null
        : () -> new Resolver(entry, client, project, home, secrets.real(client), digest).resolve();
  }

  private Launch launch(ServerEntry.Program program) throws PatchbayException {
    Map<String, String> own = expandAll(program.env());
    sensitive.addAll(own.entrySet());
    Map<String, String> environment = BaseEnvironment.from(client);
    environment.putIfAbsent(HOME, home.toString());
    environment.put("PATH", BaseEnvironment.searchPath(program.path(), client));
    environment.putAll(own);

    Path directory = directory(program);
    List<String> command = new ArrayList<>();
    command.add(executable(program, new Variables(environment), directory).toString());
    for (String arg : program.args()) {
      command.add(expand(arg));
    }
    String digest =
        Digest.of(
            List.of(
                Json.strings(command).toString(),
                Json.object(own).toString(),
                directory.toString(),
                program.path()));
    return new LocalProgram(
        command,
        environment,
        directory,
        requireNonNullElse(identity, digest),
        Secrets.of(command, sensitive).and(secrets.known()),
        seal(digest));
  }

  private Launch launchElsewhere(ServerEntry.Program program) throws PatchbayException {
    Map<String, String> own = expandAll(program.env());
    sensitive.addAll(own.entrySet());
    List<String> command = new ArrayList<>(List.of(expand(withoutSecrets(program.command()))));
    for (String arg : program.args()) {
      command.add(expand(arg));
    }
    String directory = expand(withoutSecrets(program.cwd()));
    Map<String, String> login = BaseEnvironment.from(client);
    login.putIfAbsent(HOME, home.toString());
    login.put("PATH", BaseEnvironment.searchPath(program.path(), client));
    client.get("KRB5CCNAME").ifPresent(tickets -> login.put("KRB5CCNAME", tickets));
    String digest =
        Digest.of(
            List.of(
                Json.strings(command).toString(),
                Json.object(own).toString(),
                directory,
                "on",
                program.on()));
    return new RemoteProgram(
        program.on(),
        command,
        own,
        directory,
        login,
        requireNonNullElse(identity, digest),
        Secrets.of(command, sensitive).and(secrets.known()),
        seal(digest));
  }

  private Endpoint endpoint(ServerEntry.Remote remote) throws PatchbayException {
    String address = expand(remote.url());
    // A secret may be any part of the address, or all of it.
    URI url = secrets.hasStoodIn() ? SEALED : url(address);
    Map<String, String> headers = expandAll(remote.headers());
    Map<String, String> oauth = expandAll(remote.oauth());
    sensitive.addAll(headers.entrySet());
    sensitive.add(Map.entry("clientSecret", oauth.getOrDefault("clientSecret", "")));
    if (headers.values().stream().anyMatch(value -> !value.matches("[\\t -~]*"))) {
      throw failure(
          "invalid_entry",
          "a header holds a line break or a character outside ASCII",
          "correct the header, or the variable or secret that it reads");
    }
    Path caFile = remote.caFile().isEmpty() ? null : home.resolve(expandPath(remote.caFile()));
    String digest =
        Digest.of(
            List.of(
                address,
                Json.object(headers).toString(),
                Json.object(oauth).toString(),
                String.valueOf(caFile)));
    return new Endpoint(
        url,
        headers,
        new Variables(BaseEnvironment.from(client)),
        caFile,
        oauth,
        requireNonNullElse(identity, digest),
        Secrets.of(List.of(address), sensitive).and(secrets.known()),
        seal(digest));
  }

  private URI url(String address) throws PatchbayException {
    try {
      URI url = new URI(address);
      if (url.getHost() != null && address.matches("(?i)https?://.*")) {
        return url;
      }
    } catch (URISyntaxException quotesTheAddress) {
      // It may hold a secret, so the complaint below stands in.
    }
    throw failure(
        "invalid_entry", "its \"url\" is not an http or https address", "correct the entry");
  }

  private Map<String, String> expandAll(Map<String, String> templates) throws PatchbayException {
    Map<String, String> values = new TreeMap<>();
    for (Map.Entry<String, String> template : templates.entrySet()) {
      values.put(template.getKey(), expand(template.getValue()));
    }
    return values;
  }

  private Path directory(ServerEntry.Program program) throws PatchbayException {
    Path usual = project == null || entry.scope() == Scope.SHARED ? home : project;
    Path directory = usual.resolve(expandPath(program.cwd())).normalize();
    if (!Files.isDirectory(directory)) {
      throw failure(
          "missing_directory",
          "its working directory "
              + (program.cwd().isEmpty() ? usual : program.cwd())
              + " does not exist",
          "create it, or correct \"cwd\" in the entry");
    }
    return directory;
  }

  private Path executable(ServerEntry.Program program, Variables environment, Path directory)
      throws PatchbayException {
    String command = expandPath(program.command());
    Optional<Path> found = Program.find(command, environment, directory);
    if (found.isPresent()) {
      return found.get();
    }
    boolean direct = Program.isPath(command);
    // Past the first word may stand arguments, and so secrets.
    String shown = program.command().strip().replaceFirst("(?s)\\s.*", " ...");
    String add = "patchbay add " + entry.name() + " --force -- ";
    if (direct && Files.exists(directory.resolve(command))) {
      throw failure(
          "command_not_found",
          shown + " is not an executable file",
          WINDOWS
              ? "name the .exe or .cmd that runs it: " + add + "PROGRAM " + shown
              : "chmod +x " + shown);
    }
    throw failure(
        "command_not_found",
        shown + (direct ? " does not exist" : " is not on its PATH"),
        command.strip().contains(" ")
            ? "give the program and each argument as a word of its own: " + add + "PROGRAM ARG..."
            : "give its full path in the entry's \"command\", or with the entry's other options: "
                + add
                + "/full/path/to/"
                + shown.substring(shown.lastIndexOf('/') + 1)
                + " ...");
  }

  private static String withoutSecrets(String template) throws PatchbayException {
    if (!Template.secrets(template).isEmpty()) {
      throw failure(
          "invalid_entry",
          "it has a secret in its \"command\", \"cwd\" or \"caFile\", which logs and errors show",
          "use the secret in \"env\" or \"headers\"");
    }
    return template;
  }

  private String expandPath(String path) throws PatchbayException {
    String template = withoutSecrets(path);
    boolean inHome =
        template.equals("~")
            || template.startsWith("~/")
            || template.startsWith("~" + File.separator);
    return inHome ? home + expand(template.substring(1)) : expand(template);
  }

  private String expand(String template) throws PatchbayException {
    return Template.expand(template, this::valueOf);
  }

  private String valueOf(String name, @Nullable String fallback) throws PatchbayException {
    if (name.equals(Template.PROJECT)) {
      return projectOr(fallback);
    }
    if (name.startsWith(Template.SECRET)) {
      return secrets.of(name.substring(Template.SECRET.length()), fallback);
    }
    String value = client.get(name).orElse(entry.saved().get(name));
    if (value != null) {
      sensitive.add(Map.entry(name, value));
      return value;
    }
    if (fallback == null) {
      throw failure(
          "missing_variable",
          "it uses ${" + name + "}, which this client does not set",
          name.equals("workspaceFolder")
              ? "write ${project} for the client's project folder"
              : "set "
                  + name
                  + " for the client, or store it by repeating \"patchbay add\" with --force --save-env");
    }
    return fallback;
  }

  private String projectOr(@Nullable String fallback) throws PatchbayException {
    String on = entry.target() instanceof ServerEntry.Program program ? program.on() : "";
    if (project != null && on.isEmpty()) {
      return project.toString();
    }
    if (fallback != null) {
      return fallback;
    }
    if (!on.isEmpty()) {
      throw failure(
          "no_project",
          "it uses ${project}, which means nothing in environment " + Json.of(on),
          "write the folder's path on that machine");
    }
    throw failure(
        "no_project",
        "it uses ${project}, and this client is in no project (/, the home folder and a"
            + " client's own settings folder never count as one)",
        "start the client in a project's folder, or name one: --project DIR, or over HTTP the header Patchbay-Project");
  }

  private static PatchbayException failure(String code, String cause, String fix) {
    return new PatchbayException(code, cause, fix);
  }
}
