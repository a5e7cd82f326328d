<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.patchbay</groupId>
    <artifactId>patchbay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>mcp-image</artifactId>
  <description>Links an image from chosen modules and providers</description>

  <dependencies>
    <dependency>
      <groupId>dev.patchbay</groupId>
      <artifactId>mcp-api</artifactId>
    </dependency>
  </dependencies>
</project>
