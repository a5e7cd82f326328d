/* Finds the user's hub, and opens a client's connection to it. */
#include "relay.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { ANSWER_PATIENCE_MS = 15000, WAKE_ATTEMPTS = 3 };

/*
 * The state folder in the usual cases. A wrong guess only costs time: no hub is found, or the one
 * that is refuses, and `wake-hub` then knows better.
 */
static bool guess_state(char state[static PATH_MAX]) {
  static const char *const rules[][2] = {
      {"PATCHBAY_HOME", "state"},
      {"XDG_STATE_HOME", "patchbay"},
      {"HOME", ".local/state/patchbay"},
  };
  for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
    const char *folder = getenv(rules[i][0]);
    if (folder != NULL && *folder != '\0') {
      return *folder == '/' && snprintf(state, PATH_MAX, "%s/%s", folder, rules[i][1]) < PATH_MAX;
    }
  }
  return false;
}

/* Reads a descriptor to its end, and closes it. */
static void read_whole(int fd, Buffer *text) {
  Lines lines = {.fd = fd};
  for (Span line; (line = next_line(&lines, -1)).size > 0;) {
    append(text, line);
  }
  append(text, unended_line(&lines));
  release(&lines.buffer);
  close(fd);
}

static void read_published(const char *state, Buffer *published) {
  char host[256] = "localhost";
#ifdef __linux__
  gethostname(host, sizeof host - 1);
#endif
  char path[PATH_MAX];
  if (snprintf(path, sizeof path, "%s/hosts/%s/hub.json", state, host) < PATH_MAX) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
      read_whole(fd, published);
    }
  }
}

static bool lies_in_private_directory(const char *socket_path) {
  const char *slash = strrchr(socket_path, '/');
  char *directory = slash == NULL ? NULL : strndup(socket_path, (size_t)(slash - socket_path));
  struct stat found;
  bool ours = directory != NULL && lstat(directory, &found) == 0 && S_ISDIR(found.st_mode) &&
              found.st_uid == geteuid() && (found.st_mode & 0777) == 0700;
  free(directory);
  return ours;
}

static bool peer_is_this_user(int fd) {
#ifdef __linux__
  struct ucred peer;
  socklen_t size = sizeof peer;
  return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
#else
  uid_t user;
  gid_t group;
  return getpeereid(fd, &user, &group) == 0 && user == geteuid();
#endif
}

/* Never blocks, not even on a listener whose backlog is full. Gives -1 if it cannot connect. */
static int dial(const char *path) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  if (strlen(path) >= sizeof address.sun_path || !lies_in_private_directory(path)) {
    return -1;
  }
  strcpy(address.sun_path, path);
  int fd = socket(AF_UNIX, SOCK_STREAM, 0);
  if (fd >= 0 && (fcntl(fd, F_SETFD, FD_CLOEXEC) != 0 || fcntl(fd, F_SETFL, O_NONBLOCK) != 0 ||
                  connect(fd, (const struct sockaddr *)&address, sizeof address) != 0 ||
                  fcntl(fd, F_SETFL, 0) != 0 || !peer_is_this_user(fd))) {
    close(fd);
    return -1;
  }
  return fd;
}

static void append_environment(Buffer *request) {
  const char *separator = "";
  append_text(request, ",\"env\":{");
  for (char **variable = environ; *variable != NULL; variable++) {
    const char *equals = strchr(*variable, '=');
    if (equals != NULL) {
      append_text(request, separator);
      append_quoted(request, (Span){*variable, (size_t)(equals - *variable)});
      append_text(request, ":");
      append_quoted(request, span_of(equals + 1));
      separator = ",";
    }
  }
  append_text(request, "}");
}

/* `state` is a JSON string. */
static Buffer opening_request(const Invocation *invocation, Span state, bool resuming,
                              bool needed) {
  char pid[32];
  snprintf(pid, sizeof pid, "%ld", (long)getpid());
  Buffer request = {0};
  append_text(&request, "{\"jsonrpc\":\"2.0\",\"id\":0,\"method\":\"patchbay/attach\",");
  append_text(&request, "\"params\":{\"relay\":true,\"pid\":");
  append_text(&request, pid);
  append_text(&request, needed ? ",\"needed\":true,\"state\":" : ",\"state\":");
  append(&request, state);
  append_text(&request, ",\"version\":");
  append_quoted(&request, span_of(invocation->version));
  append_text(&request, ",\"launcher\":");
  append_quoted(&request, span_of(invocation->launcher));
  append(&request, contents(&invocation->selection));
  append_environment(&request);
  if (resuming) {
    append_text(&request, ",\"resume\":");
    append_resume(&request);
  }
  append_text(&request, "}}\n");
  return request;
}

void close_hub(Hub *hub) {
  close(hub->lines.fd);
  release(&hub->lines.buffer);
  release(&hub->lost);
  release(&hub->closed);
  free(hub);
}

/* Sends the request to the hub that `whereabouts` describes, and frees it. */
static Hub *open_hub(Span whereabouts, Buffer request) {
  char *path = plain_text(member(whereabouts, "socket"));
  int fd = path != NULL && is_string(member(whereabouts, "ipc"), "unix") ? dial(path) : -1;
  free(path);
  Hub *hub = fd < 0 ? NULL : calloc(1, sizeof *hub);
  if (hub != NULL) {
    hub->lines.fd = fd;
    Span reply =
        write_all(fd, contents(&request)) ? next_line(&hub->lines, ANSWER_PATIENCE_MS) : (Span){0};
    Span result = member(reply, "result");
    replace(&hub->lost, member(result, "lost"));
    replace(&hub->closed, member(result, "closed"));
    hub->objects = member(result, "problem").size > 0;
    if (hub->lost.size == 0 || hub->closed.size == 0) {
      close_hub(hub);
      hub = NULL;
    }
  }
  release(&request);
  return hub;
}

/* Runs `wake-hub`, which bounds its own waits, and collects what it prints. */
static void wake(const char *launcher, Buffer *answer) {
  int ends[2];
  if (pipe(ends) != 0) {
    return;
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addclose(&actions, ends[0]);
  posix_spawn_file_actions_addclose(&actions, ends[1]);
  char *words[] = {(char *)launcher, "wake-hub", NULL};
  pid_t child;
  bool started = posix_spawn(&child, launcher, &actions, NULL, words, environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  read_whole(ends[0], answer);
  if (started) {
    waitpid(child, NULL, 0);
  }
}

Hub *attach(const Invocation *invocation, bool resuming, const char *starter, Buffer *error) {
  Hub *hub = NULL;
  Buffer whereabouts = {0};
  char state[PATH_MAX];
  if (guess_state(state)) {
    read_published(state, &whereabouts);
  }
  if (same(member(contents(&whereabouts), "version"), span_of("1"))) {
    Buffer quoted = {0};
    append_quoted(&quoted, span_of(state));
    hub = open_hub(contents(&whereabouts),
                   opening_request(invocation, contents(&quoted), resuming, starter != NULL));
    release(&quoted);
  }
  /* A hub can be gone again between its welcome and the attachment. */
  for (int attempt = 0; hub == NULL && starter != NULL && attempt < WAKE_ATTEMPTS; attempt++) {
    whereabouts.size = 0;
    wake(starter, &whereabouts);
    Span answer = contents(&whereabouts);
    replace(error, member(answer, "error"));
    if (error->size > 0 || !is_string(member(answer, "ipc"), "unix")) {
      break;
    }
    hub = open_hub(answer, opening_request(invocation, member(answer, "state"), resuming, true));
  }
  release(&whereabouts);
  return hub;
}
