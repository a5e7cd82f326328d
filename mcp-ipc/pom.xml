<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.patchbay</groupId>
    <artifactId>patchbay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>mcp-ipc</artifactId>
  <name>Patchbay IPC</name>
  <description>The private socket directory, Unix sockets and session slots</description>

  <dependencies>
    <dependency>
      <groupId>dev.patchbay</groupId>
      <artifactId>mcp-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.kohlschutter.junixsocket</groupId>
      <artifactId>junixsocket-common</artifactId>
      <version>${junixsocket.version}</version>
    </dependency>
    <dependency>
      <groupId>com.kohlschutter.junixsocket</groupId>
      <artifactId>junixsocket-native-common</artifactId>
      <version>${junixsocket.version}</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.patchbay</groupId>
      <artifactId>mcp-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
