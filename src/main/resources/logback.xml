<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{yyyy-MM-dd'T'HH:mm:ss.SSS'Z',UTC} %-5level %msg%n</pattern>
    </encoder>
  </appender>

  <logger name="io.tallygate" level="${TALLYGATE_LOG_LEVEL:-INFO}"/>
  <!-- The gateway reports faults of the stores itself, once each. -->
  <logger name="org.flywaydb" level="OFF"/>
  <logger name="io.vertx.redis" level="OFF"/>
  <logger name="io.vertx.sqlclient" level="ERROR"/>
  <logger name="io.vertx.pgclient" level="ERROR"/>

  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>
