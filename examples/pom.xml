<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- Each example is a project of its own, and none uses this file. It only puts their sources
       under the formatter and the linters of Patchbay's build. -->
  <parent>
    <groupId>dev.patchbay</groupId>
    <artifactId>patchbay-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>patchbay-examples</artifactId>
  <name>Patchbay Examples</name>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.patchbay</groupId>
      <artifactId>mcp-hub</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.patchbay</groupId>
      <artifactId>mcp-plugins</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.patchbay</groupId>
      <artifactId>mcp-session</artifactId>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-compiler-plugin</artifactId>
          <configuration>
            <includes>
              <include>*/src/main/java/**/*.java</include>
            </includes>
            <excludes>
              <exclude>**/module-info.java</exclude>
            </excludes>
          </configuration>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>*/src/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
