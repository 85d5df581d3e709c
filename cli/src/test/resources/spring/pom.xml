<?xml version="1.0" encoding="UTF-8"?>
<!-- The libraries of the application in SpringRestartTest. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.belljar</groupId>
  <artifactId>spring-sample</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-web</artifactId>
      <version>3.5.16</version>
    </dependency>
  </dependencies>
</project>
