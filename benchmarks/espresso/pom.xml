<?xml version="1.0" encoding="UTF-8"?>
<!-- Not a module: only ./bench reads this, when it needs these jars. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.belljar.benchmarks</groupId>
  <artifactId>espresso</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <description>Espresso and the Graal compiler.</description>

  <dependencies>
    <dependency>
      <groupId>org.graalvm.espresso</groupId>
      <artifactId>java</artifactId>
      <version>25.0.2</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>org.graalvm.polyglot</groupId>
      <artifactId>polyglot</artifactId>
      <version>25.0.2</version>
    </dependency>
    <dependency>
      <groupId>org.graalvm.compiler</groupId>
      <artifactId>compiler</artifactId>
      <version>25.0.2</version>
    </dependency>
  </dependencies>
</project>
