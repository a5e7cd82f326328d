/* What a relay must know to outlive its hub. One lock guards all of it. */
#include "relay.h"

#include <stdlib.h>

typedef struct Entry {
  struct Entry *next;
  Buffer key, value;
  bool waits;
} Entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t answered = PTHREAD_COND_INITIALIZER;

/* Oldest first. A call with a value is held: the next hub carries it on. */
static Entry *calls, *questions, *notes;

/* The link that leads to the entry with this key, or that ends the list. */
static Entry **find(Entry **list, Span key) {
  while (*list != NULL && !same(contents(&(*list)->key), key)) {
    list = &(*list)->next;
  }
  return list;
}

static Entry *put(Entry **list, Span key) {
  Entry **link = find(list, key);
  Entry *entry = *link;
  if (entry == NULL) {
    entry = calloc(1, sizeof *entry);
    if (entry == NULL) {
      abort();
    }
    append(&entry->key, key);
    *link = entry;
  }
  return entry;
}

static void drop(Entry **link) {
  Entry *entry = *link;
  if (entry != NULL) {
    *link = entry->next;
    release(&entry->key);
    release(&entry->value);
    free(entry);
    pthread_cond_broadcast(&answered);
  }
}

/* `asked` has the sender's own requests, and `owed` those that it is to answer. */
static void note_message(const Envelope *message, Entry **asked, Entry **owed) {
  pthread_mutex_lock(&lock);
  if (message->is_response) {
    drop(find(owed, message->id));
  } else if (message->id.size > 0) {
    put(asked, message->id);
  } else if (is_string(message->method, "notifications/cancelled")) {
    drop(find(asked, member(message->params, "requestId")));
  }
  pthread_mutex_unlock(&lock);
}

void note_from_client(const Envelope *message) { note_message(message, &calls, &questions); }

void note_from_hub(const Envelope *message) { note_message(message, &questions, &calls); }

void note_for_successor(Span note) {
  Span call = member(note, "call");
  Span value = member(note, "value");
  pthread_mutex_lock(&lock);
  if (call.size > 0) {
    Entry *open = *find(&calls, call);
    if (open != NULL) {
      replace(&open->value, value);
      open->waits = true;
      pthread_cond_broadcast(&answered);
    }
  } else if (value.size > 0) {
    Entry *entry = put(&notes, member(note, "key"));
    replace(&entry->value, value);
    entry->waits = same(member(note, "waits"), span_of("true"));
  } else {
    drop(find(&notes, member(note, "key")));
  }
  pthread_mutex_unlock(&lock);
}

void forget_call(Span id) {
  pthread_mutex_lock(&lock);
  drop(find(&calls, id));
  pthread_mutex_unlock(&lock);
}

void append_failure(Buffer *lines, Span id, Span error) {
  append_text(lines, "{\"jsonrpc\":\"2.0\",\"id\":");
  append(lines, id);
  append_text(lines, ",\"error\":");
  append(lines, error);
  append_text(lines, "}\n");
}

void abandon_open(Buffer *lines, Span error) {
  pthread_mutex_lock(&lock);
  while (questions != NULL) {
    append_text(lines, "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",");
    append_text(lines, "\"params\":{\"requestId\":");
    append(lines, contents(&questions->key));
    append_text(lines, ",\"reason\":\"the hub has ended\"}}\n");
    drop(&questions);
  }
  for (Entry **link = &calls; *link != NULL;) {
    if ((*link)->waits) {
      link = &(*link)->next;
    } else {
      append_failure(lines, contents(&(*link)->key), error);
      drop(link);
    }
  }
  pthread_mutex_unlock(&lock);
}

void append_resume(Buffer *buffer) {
  pthread_mutex_lock(&lock);
  append_text(buffer, "{\"notes\":{");
  for (const Entry *note = notes; note != NULL; note = note->next) {
    append_text(buffer, note == notes ? "" : ",");
    append(buffer, contents(&note->key));
    append_text(buffer, ":");
    append(buffer, contents(&note->value));
  }
  append_text(buffer, "},\"held\":[");
  const char *separator = "";
  for (const Entry *call = calls; call != NULL; call = call->next) {
    if (call->waits) {
      append_text(buffer, separator);
      append(buffer, contents(&call->value));
      separator = ",";
    }
  }
  append_text(buffer, "]}");
  pthread_mutex_unlock(&lock);
}

static bool any(const Entry *list, bool waits) {
  while (list != NULL && list->waits != waits) {
    list = list->next;
  }
  return list != NULL;
}

bool client_is_waiting(void) {
  pthread_mutex_lock(&lock);
  bool waiting = any(calls, true) || any(notes, true);
  pthread_mutex_unlock(&lock);
  return waiting;
}

void await_answers(const struct timespec *deadline) {
  pthread_mutex_lock(&lock);
  while (any(calls, false) && pthread_cond_timedwait(&answered, &lock, deadline) == 0) {
  }
  pthread_mutex_unlock(&lock);
}
