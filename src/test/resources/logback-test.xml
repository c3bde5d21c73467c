<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Having no Docker engine is normal, and Testcontainers reports it as an error. -->
  <logger name="org.testcontainers" level="OFF"/>
  <logger name="org.flywaydb" level="WARN"/>
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
