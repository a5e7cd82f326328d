/*
 * Joins an AI client's standard input and output to the hub. It ends with its client and outlives
 * its hub. The main thread reads the client, a second each hub in turn, and a third keeps watch.
 */
#include "relay.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
  /* How long answers are awaited once the input has ended, as when requests are piped in. */
  LAST_ANSWERS_S = 3,
  /* After this many hubs in a row have closed without taking a message, it is refused. */
  ATTEMPTS = 3,
};

static const char UNREACHABLE[] =
    "{\"code\":-32603,\"message\":\"no hub can be reached, so this call did not run; "
    "fix: run \\\"patchbay doctor\\\", or reconnect the client\"}";

static const Invocation *invocation;

/* Held while a line is noted and written, so that the relay cannot exit between the two. */
static pthread_mutex_t output_lock = PTHREAD_MUTEX_INITIALIZER;

/*
 * Guards what follows it. It is held while a line is noted and sent, so that the hub's end falls
 * before or after both, and is taken before the other locks.
 */
static pthread_mutex_t hub_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t hub_changed = PTHREAD_COND_INITIALIZER;
static Hub *hub;
static unsigned long hubs_ended;
static char *successor;
static bool wants_hub;

static void start_thread(void *(*work)(void *)) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, work, NULL) != 0) {
    abort();
  }
}

static struct timespec seconds_from_now(int seconds) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  time.tv_sec += seconds;
  return time;
}

/* Under the output's lock. If the client has closed its end, the relay has no purpose left. */
static void tell_client(Span lines) {
  if (!write_all(STDOUT_FILENO, lines)) {
    _exit(EXIT_SUCCESS);
  }
}

/* Passes a hub's lines on until it is gone. Gives its closing message's parameters, if it sent one.
 */
static Span pass_on(Hub *from) {
  for (Span line; (line = next_line(&from->lines, -1)).size > 0;) {
    Span rest = line;
    Envelope message;
    bool more = next_message(&rest, &message);
    if (is_string(message.method, "patchbay/closing")) {
      return message.params;
    }
    if (is_string(message.method, "patchbay/note")) {
      note_for_successor(message.params);
      continue;
    }
    pthread_mutex_lock(&output_lock);
    for (; more; more = next_message(&rest, &message)) {
      note_from_hub(&message);
    }
    tell_client(line);
    pthread_mutex_unlock(&output_lock);
  }
  return (Span){0};
}

/* Under the hub's lock. A hub that closes in order has first answered every call that it began. */
static void mourn(Span last_word) {
  Buffer lines = {0};
  pthread_mutex_lock(&output_lock);
  abandon_open(&lines, contents(last_word.size > 0 ? &hub->closed : &hub->lost));
  tell_client(contents(&lines));
  pthread_mutex_unlock(&output_lock);
  release(&lines);
  char *named = plain_text(member(last_word, "launcher"));
  /* A subscriber waits for the hub and sends nothing, but "patchbay stop" must stay stopped. */
  wants_hub = client_is_waiting() && (named != NULL || last_word.size == 0);
  if (named != NULL) {
    free(successor);
    successor = named;
  }
  close_hub(hub);
  hub = NULL;
  hubs_ended++;
  pthread_cond_broadcast(&hub_changed);
}

static void *read_hubs(void *unused) {
  pthread_mutex_lock(&hub_lock);
  for (;;) {
    while (hub == NULL) {
      pthread_cond_wait(&hub_changed, &hub_lock);
    }
    Hub *from = hub;
    pthread_mutex_unlock(&hub_lock);
    Span last_word = pass_on(from);
    /* Wakes a sender, which holds the lock. */
    shutdown(from->lines.fd, SHUT_RDWR);
    pthread_mutex_lock(&hub_lock);
    mourn(last_word);
  }
  return unused;
}

/* Under the hub's lock: keeps the present hub, else joins one that runs, else starts one if asked.
 */
static void find_hub(bool start, Buffer *error) {
  if (hub == NULL) {
    bool moved = successor != NULL && access(successor, X_OK) == 0;
    const char *starter = moved ? successor : invocation->launcher;
    hub = attach(invocation, true, start || wants_hub ? starter : NULL, error);
    wants_hub = false;
    pthread_cond_broadcast(&hub_changed);
  }
}

static bool is_request(const Envelope *message) {
  return !message->is_response && message->id.size > 0;
}

/* Notes a line's messages. True unless all of them concern the old hub, or are restored anyway. */
static bool note_line(Span line) {
  bool needs_hub = false;
  for (Envelope message; next_message(&line, &message);) {
    note_from_client(&message);
    needs_hub |= is_request(&message) || (!message.is_response && message.method.size == 0);
  }
  return needs_hub;
}

/* The line never reached a hub, so that hub's end is not its requests' end. */
static void take_back(Span line) {
  for (Envelope message; next_message(&line, &message);) {
    if (is_request(&message)) {
      forget_call(message.id);
    }
  }
}

static void refuse(Span line, Span error) {
  Buffer lines = {0};
  for (Envelope message; next_message(&line, &message);) {
    if (is_request(&message)) {
      append_failure(&lines, message.id, error.size > 0 ? error : span_of(UNREACHABLE));
    }
  }
  pthread_mutex_lock(&output_lock);
  tell_client(contents(&lines));
  pthread_mutex_unlock(&output_lock);
  release(&lines);
}

/* Under the hub's lock, after a write has failed. The hub may yet have lines for the client. */
static void await_end_of_hub(void) {
  shutdown(hub->lines.fd, SHUT_WR);
  struct timespec deadline = seconds_from_now(LAST_ANSWERS_S);
  unsigned long ended = hubs_ended;
  while (hubs_ended == ended && pthread_cond_timedwait(&hub_changed, &hub_lock, &deadline) == 0) {
  }
}

static void send_line(Span line) {
  Buffer error = {0};
  bool sent = false;
  pthread_mutex_lock(&hub_lock);
  for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
    find_hub(note_line(line), &error);
    sent = hub != NULL && write_all(hub->lines.fd, line);
    if (sent) {
      break;
    }
    take_back(line);
    if (hub == NULL) {
      break;
    }
    await_end_of_hub();
  }
  pthread_mutex_unlock(&hub_lock);
  if (!sent) {
    refuse(line, contents(&error));
  }
  release(&error);
}

/* Joins a new hub while the client is quiet, and exits if the client dies with the pipe open. */
static void *keep_watch(void *unused) {
  Buffer unreported = {0}; /* The client's next request meets the same fault. */
  while (getppid() == invocation->parent) {
    sleep(1);
    if (pthread_mutex_trylock(&hub_lock) == 0) {
      find_hub(false, &unreported);
      pthread_mutex_unlock(&hub_lock);
    }
  }
  _exit(EXIT_SUCCESS);
  return unused;
}

/* Waits for a line that is being written, unless the client has stopped reading. */
static void settle_output(void) {
  const struct timespec pause = {.tv_nsec = 1000 * 1000};
  for (int ms = 0; ms < LAST_ANSWERS_S * 1000 && pthread_mutex_trylock(&output_lock) != 0; ms++) {
    nanosleep(&pause, NULL);
  }
}

void relay(const Invocation *as, Hub *first) {
  invocation = as;
  hub = first;
  start_thread(read_hubs);
  start_thread(keep_watch);
  Lines input = {.fd = STDIN_FILENO};
  for (Span line; (line = next_line(&input, -1)).size > 0;) {
    send_line(line);
  }
  Span last = unended_line(&input);
  if (last.size > 0) {
    send_line(last);
  }
  struct timespec deadline = seconds_from_now(LAST_ANSWERS_S);
  await_answers(&deadline);
  settle_output();
}
