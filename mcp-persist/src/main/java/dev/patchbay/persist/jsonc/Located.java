package dev.patchbay.persist.jsonc;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * A JSON value and the place in the text where it stands.
 *
 * @param from where its member begins, at the name; for a value with no name, its own start
 * @param members an object's members in order; empty for other values
 */
record Located(JsonNode value, int from, int start, int end, Map<String, Located> members) {}
