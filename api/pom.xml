<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.belljar</groupId>
    <artifactId>belljar-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>belljar</artifactId>
  <description>Runs Java programs that you do not trust in isolates, inside your own JVM.</description>

  <dependencies>
    <dependency>
      <groupId>dev.belljar</groupId>
      <artifactId>belljar-vm</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- The launcher's build compiles no tests, so there is no test jar to depend on. -->
      <id>tests</id>
      <activation>
        <property>
          <name>!launcher</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.belljar</groupId>
          <artifactId>belljar-vm</artifactId>
          <version>${project.version}</version>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
