/* Spans, buffers, and reading and writing them. */
#include "relay.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  FIRST_ROOM = 64,
  READ_ROOM = 64 << 10,
  /* A buffer that a large message has grown past this is given back. */
  KEPT_ROOM = 256 << 10,
  /* Eight times the largest message, as in the hub, which refuses those in between. */
  ENDLESS = 512 << 20,
};

static _Noreturn void give_up(const char *why) {
  fprintf(stderr, "error: %s\n  fix: reconnect the client\n", why);
  _exit(EXIT_FAILURE);
}

Span span_of(const char *text) { return (Span){text, strlen(text)}; }

Span contents(const Buffer *buffer) { return (Span){buffer->at, buffer->size}; }

bool same(Span a, Span b) {
  return a.size == b.size && (a.size == 0 || memcmp(a.at, b.at, a.size) == 0);
}

static void resize(Buffer *buffer, size_t room) {
  buffer->at = realloc(buffer->at, room);
  buffer->room = room;
  if (buffer->at == NULL) {
    give_up("the relay is out of memory");
  }
}

static void reserve(Buffer *buffer, size_t more) {
  if (buffer->at == NULL || buffer->room - buffer->size < more) {
    resize(buffer, 2 * buffer->size + more + FIRST_ROOM);
  }
}

void append(Buffer *buffer, Span more) {
  if (more.size > 0) {
    reserve(buffer, more.size);
    memcpy(buffer->at + buffer->size, more.at, more.size);
    buffer->size += more.size;
  }
}

void append_text(Buffer *buffer, const char *text) { append(buffer, span_of(text)); }

void replace(Buffer *buffer, Span other) {
  buffer->size = 0;
  append(buffer, other);
}

void release(Buffer *buffer) {
  free(buffer->at);
  *buffer = (Buffer){0};
}

static bool await_ready(int fd, short event, int patience_ms) {
  struct pollfd wanted = {.fd = fd, .events = event};
  return poll(&wanted, 1, patience_ms) != 0;
}

/* A client may hand over descriptors that do not block. */
static bool may_retry(int fd, short event) {
  return errno == EINTR || (errno == EAGAIN && await_ready(fd, event, -1));
}

bool write_all(int fd, Span bytes) {
  for (size_t done = 0; done < bytes.size;) {
    ssize_t count = write(fd, bytes.at + done, bytes.size - done);
    if (count >= 0) {
      done += (size_t)count;
    } else if (!may_retry(fd, POLLOUT)) {
      return false;
    }
  }
  return true;
}

static void drop_taken(Lines *lines) {
  Buffer *buffer = &lines->buffer;
  if (lines->start > 0) {
    buffer->size -= lines->start;
    memmove(buffer->at, buffer->at + lines->start, buffer->size);
    lines->searched -= lines->start;
    lines->start = 0;
    if (buffer->room > KEPT_ROOM && buffer->size < READ_ROOM) {
      resize(buffer, 2 * READ_ROOM);
    }
  }
}

static bool read_more(Lines *lines, int patience_ms) {
  Buffer *buffer = &lines->buffer;
  drop_taken(lines);
  if (buffer->size > ENDLESS) {
    give_up("a line went on for more than 512 MiB");
  }
  reserve(buffer, READ_ROOM);
  while (patience_ms < 0 || await_ready(lines->fd, POLLIN, patience_ms)) {
    ssize_t count = read(lines->fd, buffer->at + buffer->size, buffer->room - buffer->size);
    if (count >= 0) {
      buffer->size += (size_t)count;
      return count > 0;
    }
    if (!may_retry(lines->fd, POLLIN)) {
      break;
    }
  }
  return false;
}

Span next_line(Lines *lines, int patience_ms) {
  const Buffer *buffer = &lines->buffer;
  do {
    size_t fresh = buffer->size - lines->searched;
    const char *end = fresh == 0 ? NULL : memchr(buffer->at + lines->searched, '\n', fresh);
    if (end != NULL) {
      const char *first = buffer->at + lines->start;
      lines->start = lines->searched = (size_t)(end + 1 - buffer->at);
      return (Span){first, (size_t)(end + 1 - first)};
    }
    lines->searched = buffer->size;
  } while (read_more(lines, patience_ms));
  return (Span){0};
}

Span unended_line(Lines *lines) {
  if (lines->start == lines->buffer.size) {
    return (Span){0};
  }
  append_text(&lines->buffer, "\n");
  return next_line(lines, 0);
}
