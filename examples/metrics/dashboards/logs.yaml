title: Logs
description: In a name, * is any text.
position: 2
controls:
  time: { type: time, default: 15m }
  logger: { type: select, from: logs, column: loggername }
  thread: { type: select, from: logs, column: thread }
  pattern: { type: search, from: final_values, column: name, label: Metric name }
panels:
  - type: log
    title: Log lines
    from: search_logs
    where: { logger: $logger, thread: $thread }
    columns: [timestamp, severity, logger, thread, message, stacktrace]
    order: -timestamp
    width: 12
    height: 8
