/*
 * The native relay: what `patchbay connect` runs where a JVM for each client would cost too much.
 * It does the usual work only. Whatever is unusual as it starts is left to the Java relay, and
 * starting a hub to `patchbay wake-hub`. docs/relay.md has the protocol that both relays speak.
 */
#ifndef PATCHBAY_RELAY_H
#define PATCHBAY_RELAY_H

#define _GNU_SOURCE
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <time.h>

/* bytes.c */

/* Bytes that belong to someone else. An absent value has the size 0. */
typedef struct {
  const char *at;
  size_t size;
} Span;

/* Bytes that grow. All zeros is an empty one. */
typedef struct {
  char *at;
  size_t size, room;
} Buffer;

/* The lines of a descriptor. For one thread. */
typedef struct {
  int fd;
  Buffer buffer;
  size_t start, searched;
} Lines;

Span span_of(const char *text);
Span contents(const Buffer *buffer);
bool same(Span a, Span b);
void append(Buffer *buffer, Span more);
void append_text(Buffer *buffer, const char *text);
void replace(Buffer *buffer, Span other);
void release(Buffer *buffer);
bool write_all(int fd, Span bytes);

/*
 * The next line with its line break, valid until the next call. Absent at the end of the stream, or
 * after `patience_ms` of silence unless that is negative.
 */
Span next_line(Lines *lines, int patience_ms);

/* What followed the last line break of a stream that has ended, as a line. */
Span unended_line(Lines *lines);

/* json.c: finds values without checking or decoding them. The hub does both. */

/* The members of a JSON-RPC message that a relay looks at. */
typedef struct {
  Span id, method, params;
  bool is_response;
} Envelope;

Span member(Span object, const char *name);
bool is_string(Span value, const char *text);

/* A string's text, for the caller to free; NULL if it is no string, or has escapes. */
char *plain_text(Span value);

void append_quoted(Buffer *buffer, Span text);

/* Moves `rest`, at first a whole line, past its one message or the next of its batch. */
bool next_message(Span *rest, Envelope *message);

/* memory.c: what is open, and the hub's notes. Any thread may call it. */

void note_from_client(const Envelope *message);
void note_from_hub(const Envelope *message);
void note_for_successor(Span note);
void forget_call(Span id);
void append_failure(Buffer *lines, Span id, Span error);

/* Forgets all that was open, and appends the lines that tell the client so. */
void abandon_open(Buffer *lines, Span error);

void append_resume(Buffer *buffer);

/* Whether the client waits to hear from a hub, and may itself send nothing. */
bool client_is_waiting(void);

void await_answers(const struct timespec *deadline);

/* attach.c */

/* How this relay was run. */
typedef struct {
  const char *launcher, *version;
  pid_t parent;
  /* The members that the working directory and the options add to the opening request. */
  Buffer selection;
} Invocation;

/* A connection to a hub, with the errors that it wants calls failed with once it is gone. */
typedef struct {
  Lines lines;
  Buffer lost, closed;
  /* Whether the hub has something to say against the client's options. */
  bool objects;
} Hub;

/*
 * Joins the running hub or, given a `starter`, one that this launcher starts. Gives NULL if there
 * is none, and then perhaps the `error` to fail calls with.
 */
Hub *attach(const Invocation *invocation, bool resuming, const char *starter, Buffer *error);

void close_hub(Hub *hub);

/* relay.c */

/* Relays until the client leaves. */
void relay(const Invocation *invocation, Hub *first);

#endif
