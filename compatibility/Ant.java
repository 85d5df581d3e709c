// needs: org.apache.ant:ant:1.10.15
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.tools.ant.Project;
import org.apache.tools.ant.ProjectHelper;

/** Runs a build that compiles a class with javac, packs it in a jar and runs it. */
public class Ant {
  private static final String BUILD =
      """
      <project>
        <target name="all">
          <echo file="src/Hi.java">public class Hi {
            public static void main(String[] a) { System.out.println("hi " + a[0]); } }</echo>
          <mkdir dir="classes"/>
          <javac srcdir="src" destdir="classes" includeantruntime="false"/>
          <jar destfile="hi.jar" basedir="classes"/>
          <java classname="Hi" classpath="hi.jar" failonerror="true"><arg value="ant"/></java>
          <checksum file="classes/Hi.class" property="sum"/>
        </target>
      </project>
      """;

  public static void main(String[] args) throws Exception {
    Path build = Files.writeString(Files.createTempDirectory("ant").resolve("build.xml"), BUILD);
    var project = new Project();
    project.init();
    ProjectHelper.configureProject(project, build.toFile());
    project.executeTarget("all");
    System.out.println(project.getProperty("sum"));
  }
}
