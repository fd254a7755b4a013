<project name="roman" default="test">
  <path id="libraries">
    <pathelement location="classes"/>
    <pathelement location="/usr/share/java/junit4.jar"/>
  </path>
  <target name="test">
    <mkdir dir="classes"/>
    <javac fork="true" srcdir="src/main/java:src/test/java" destdir="classes" classpathref="libraries"
           includeantruntime="false"/>
    <junit fork="true" haltonfailure="true">
      <classpath refid="libraries"/>
      <formatter type="brief" usefile="false"/>
      <test name="RomanTest"/>
    </junit>
  </target>
</project>
