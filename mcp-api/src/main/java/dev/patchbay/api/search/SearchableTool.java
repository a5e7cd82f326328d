package dev.patchbay.api.search;

/**
 * A tool that one client can see. Its texts come from a server, and may be of any size.
 *
 * @param server the name of its server in the registry
 * @param name the name under which that client calls it, which no other tool of a list has
 * @param description empty if it has none
 * @param definition the JSON object that its server listed, with the tool's own name and schemas
 */
public record SearchableTool(String server, String name, String description, String definition) {}
