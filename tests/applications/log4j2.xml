<Configuration status="warn">
  <Appenders>
    <Console name="console">
      <PatternLayout pattern="${hostName} %level %logger.%method:%line %X{order} %message %throwable{1}%n"/>
    </Console>
    <File name="file" fileName="log">
      <PatternLayout pattern="%level %thread %message%n" alwaysWriteExceptions="false"/>
    </File>
    <Async name="later">
      <AppenderRef ref="file"/>
    </Async>
  </Appenders>
  <Loggers>
    <Root level="info">
      <AppenderRef ref="console"/>
      <AppenderRef ref="later"/>
    </Root>
  </Loggers>
</Configuration>
