<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.patchbay</groupId>
    <artifactId>patchbay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>mcp-api</artifactId>
  <name>Patchbay API</name>
  <description>The SPIs and their value types</description>
</project>
