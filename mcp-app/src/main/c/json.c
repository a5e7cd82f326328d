/* Finds values in JSON text. On text that is no JSON it finds nonsense, but stays within bounds. */
#include "relay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void advance(Span *rest, size_t count) {
  rest->at += count;
  rest->size -= count;
}

static bool is_one_of(char c, const char *set) { return c != '\0' && strchr(set, c) != NULL; }

static void skip(Span *rest, const char *set) {
  while (rest->size > 0 && is_one_of(*rest->at, set)) {
    advance(rest, 1);
  }
}

static bool take(Span *rest, char wanted) {
  skip(rest, " \t\r\n");
  if (rest->size == 0 || *rest->at != wanted) {
    return false;
  }
  advance(rest, 1);
  return true;
}

/* From an opening quote to just past the first quote that no backslash escapes. */
static void skip_string(Span *rest) {
  advance(rest, 1);
  const char *quote;
  while ((quote = memchr(rest->at, '"', rest->size)) != NULL) {
    const char *run = quote;
    while (run > rest->at && run[-1] == '\\') {
      run--;
    }
    advance(rest, (size_t)(quote + 1 - rest->at));
    if ((quote - run) % 2 == 0) {
      return;
    }
  }
  advance(rest, rest->size);
}

static void skip_nested(Span *rest) {
  size_t depth = 0;
  do {
    char c = *rest->at;
    if (c == '"') {
      skip_string(rest);
      continue;
    }
    advance(rest, 1);
    if (c == '{' || c == '[') {
      depth++;
    } else if (c == '}' || c == ']') {
      depth--;
    }
  } while (depth > 0 && rest->size > 0);
}

static Span take_value(Span *rest) {
  skip(rest, " \t\r\n");
  const char *first = rest->at;
  if (rest->size > 0 && is_one_of(*first, "\"{[")) {
    skip_nested(rest);
  } else {
    while (rest->size > 0 && !is_one_of(*rest->at, " \t\r\n,:]}")) {
      advance(rest, 1);
    }
  }
  return (Span){first, (size_t)(rest->at - first)};
}

/* Inside an object. */
static bool take_member(Span *rest, Span *name, Span *value) {
  take(rest, ',');
  *name = take_value(rest);
  if (!take(rest, ':')) {
    return false;
  }
  *value = take_value(rest);
  return true;
}

/* One character of a string, which a server may have spelled with an escape. */
static bool take_character(Span *rest, char wanted) {
  size_t size = 0;
  if (rest->size >= 1 && rest->at[0] == wanted) {
    size = 1;
  } else if (rest->size >= 2 && rest->at[0] == '\\' && rest->at[1] == '/') {
    size = wanted == '/' ? 2 : 0;
  } else if (rest->size >= 6 && rest->at[0] == '\\') {
    char escape[8];
    snprintf(escape, sizeof escape, "\\u00%02x", (unsigned char)wanted);
    size = strncasecmp(rest->at, escape, 6) == 0 ? 6 : 0;
  }
  advance(rest, size);
  return size > 0;
}

bool is_string(Span value, const char *text) {
  if (value.size == 0 || !take(&value, '"')) {
    return false;
  }
  while (*text != '\0' && take_character(&value, *text)) {
    text++;
  }
  return *text == '\0' && same(value, span_of("\""));
}

/* Of two members with one name the last counts, as in the hub. */
Span member(Span object, const char *name) {
  Span found = {0};
  if (object.size > 0 && take(&object, '{')) {
    for (Span key, value; take_member(&object, &key, &value);) {
      found = is_string(key, name) ? value : found;
    }
  }
  return found;
}

char *plain_text(Span value) {
  bool plain = value.size >= 2 && value.at[0] == '"' && !memchr(value.at, '\\', value.size);
  return plain ? strndup(value.at + 1, value.size - 2) : NULL;
}

void append_quoted(Buffer *buffer, Span text) {
  append_text(buffer, "\"");
  for (size_t i = 0; i < text.size; i++) {
    unsigned char c = (unsigned char)text.at[i];
    if (c < ' ' || c == '"' || c == '\\') {
      char escape[8];
      snprintf(escape, sizeof escape, "\\u%04x", c);
      append_text(buffer, escape);
    } else {
      append(buffer, (Span){text.at + i, 1});
    }
  }
  append_text(buffer, "\"");
}

static bool take_one_of(Span *rest, const char *set) {
  bool found = rest->size > 0 && is_one_of(*rest->at, set);
  advance(rest, found);
  return found;
}

static bool take_digits(Span *rest) {
  size_t before = rest->size;
  skip(rest, "0123456789");
  return rest->size < before;
}

static bool is_valid_number(Span rest) {
  take_one_of(&rest, "-");
  bool valid = take_one_of(&rest, "0") || take_digits(&rest);
  if (take_one_of(&rest, ".")) {
    valid &= take_digits(&rest);
  }
  if (take_one_of(&rest, "eE")) {
    take_one_of(&rest, "+-");
    valid &= take_digits(&rest);
  }
  return valid && rest.size == 0;
}

static bool is_valid_string(Span rest) {
  bool valid = take_one_of(&rest, "\"");
  while (valid && rest.size > 1) {
    if (!take_one_of(&rest, "\\")) {
      valid = (unsigned char)*rest.at >= ' ';
      advance(&rest, 1);
    } else if (take_one_of(&rest, "u")) {
      for (int digit = 0; digit < 4; digit++) {
        valid &= take_one_of(&rest, "0123456789abcdefABCDEF");
      }
    } else {
      valid = take_one_of(&rest, "\"\\/bfnrt");
    }
  }
  return valid && same(rest, span_of("\""));
}

bool next_message(Span *rest, Envelope *message) {
  *message = (Envelope){0};
  /* The last three are a byte order mark. */
  skip(rest, " \t\r\n[,\xef\xbb\xbf");
  if (rest->size == 0 || *rest->at == ']') {
    return false;
  }
  if (!take(rest, '{')) {
    return take_value(rest).size > 0;
  }
  for (Span name, value; take_member(rest, &name, &value);) {
    if (is_string(name, "id")) {
      /* An id is the one thing that a relay writes back, so it must be JSON. */
      message->id = is_valid_string(value) || is_valid_number(value) ? value : (Span){0};
    } else if (is_string(name, "method")) {
      message->method = value;
    } else if (is_string(name, "params")) {
      message->params = value;
    } else if (is_string(name, "result") || is_string(name, "error")) {
      message->is_response = true;
    }
  }
  message->is_response &= message->method.size == 0;
  if (!take(rest, '}')) {
    advance(rest, rest->size);
  }
  return true;
}
