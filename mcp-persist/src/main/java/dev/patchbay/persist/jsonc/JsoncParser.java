package dev.patchbay.persist.jsonc;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.patchbay.persist.files.MalformedFileException;
import dev.patchbay.protocol.json.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses JSON with comments and trailing commas, and notes where each value stands. */
final class JsoncParser {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private final TextFile file;
  private final JsonParser parser;

  /** A number that reads as it was typed, so that an argument 0.0000001 does not become 1E-7. */
  private static final class Spelled extends DecimalNode {
    private static final long serialVersionUID = 1;
    private final String spelling;

    Spelled(BigDecimal value, String spelling) {
      super(value);
      this.spelling = spelling;
    }

    @Override
    public String asText() {
      return spelling;
    }
  }

  private JsoncParser(TextFile file, JsonParser parser) {
    this.file = file;
    this.parser = parser;
  }

  /** The file's one object, or null if it holds only white space and comments. */
  static @Nullable Located parse(TextFile file) throws IOException {
    try (JsonParser parser = FACTORY.createParser(file.text().toCharArray())) {
      return new JsoncParser(file, parser).document();
    }
  }

  private @Nullable Located document() throws IOException {
    try {
      if (parser.nextToken() == null) {
        return null;
      }
      if (parser.currentToken() != JsonToken.START_OBJECT) {
        throw mistake(tokenStart(), "the file must hold one object, in { and }");
      }
      Located root = value(tokenStart());
      if (parser.nextToken() != null) {
        throw mistake(tokenStart(), "there is more after the closing }");
      }
      return root;
    } catch (JsonProcessingException e) {
      JsonLocation place = requireNonNullElse(e.getLocation(), parser.currentLocation());
      int offset = (int) place.getCharOffset();
      throw mistake(offset, explain(e.getOriginalMessage(), offset));
    } catch (NumberFormatException e) {
      throw mistake(tokenStart(), "this number is too large; text needs double quotes");
    }
  }

  private Located value(int from) throws IOException {
    int start = tokenStart();
    Map<String, Located> members = new LinkedHashMap<>();
    JsonNode value =
        switch (parser.currentToken()) {
          case START_OBJECT -> object(members);
          case START_ARRAY -> array();
          case VALUE_STRING -> NODES.textNode(parser.getText());
          case VALUE_NUMBER_INT -> NODES.numberNode(parser.getBigIntegerValue());
          case VALUE_NUMBER_FLOAT -> new Spelled(parser.getDecimalValue(), parser.getText());
          case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
          default -> NODES.nullNode();
        };
    return new Located(value, from, start, (int) parser.currentLocation().getCharOffset(), members);
  }

  private JsonNode object(Map<String, Located> members) throws IOException {
    ObjectNode object = NODES.objectNode();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      int from = tokenStart();
      // "//" is the usual stand-in for a comment, and is often repeated.
      if (members.containsKey(name) && !name.equals("//")) {
        throw mistake(from, "the name " + Json.of(name) + " appears twice in one object");
      }
      parser.nextToken();
      Located member = value(from);
      members.remove(name);
      members.put(name, member);
      object.set(name, member.value());
    }
    return object;
  }

  private JsonNode array() throws IOException {
    ArrayNode array = NODES.arrayNode();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(value(tokenStart()).value());
    }
    return array;
  }

  private int tokenStart() {
    return (int) parser.currentTokenLocation().getCharOffset();
  }

  private MalformedFileException mistake(int offset, String what) {
    return MalformedFileException.at(file.path(), file.text(), offset, what);
  }

  /** Jackson's messages quote the text, which may be a secret, so they are only classified. */
  private String explain(String message, int offset) {
    char found = offset >= 0 && offset < file.text().length() ? file.text().charAt(offset) : ' ';
    if ("'\u2018\u2019\u201c\u201d".indexOf(found) >= 0) {
      return "names and text need plain double quotes (\")";
    }
    if (file.text().startsWith("```", offset)) {
      return "the ``` lines around pasted text are not JSON; delete them";
    }
    if (found == '#') {
      return "a comment starts with //, not with #";
    }
    if (found > '~'
        && (Character.isSpaceChar(found) || Character.getType(found) == Character.FORMAT)) {
      return String.format("an invisible character (U+%04X) stands here; delete it", (int) found);
    }
    String[][] explanations = {
      {"end-of-input", "the file ends too early; a closing quote, ] or } is missing"},
      {"expecting comma", "a comma is missing before this"},
      {"expecting a colon", "a colon is missing before this"},
      {"double-quote to start", "a name in double quotes must stand here"},
      {"escape", "a backslash in text must be doubled, and a line break written as \\n"},
      {"Non-standard token", "NaN and Infinity are not JSON; write a number, or leave the key out"},
      {"close marker", "this closing bracket matches no opening one"},
      {"nesting depth", "it nests deeper than 1000 levels"},
    };
    for (String[] explanation : explanations) {
      if (message.contains(explanation[0])) {
        return explanation[1];
      }
    }
    return "a JSON value must stand here; text needs double quotes";
  }
}
