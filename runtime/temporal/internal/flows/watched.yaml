Comment: A task under both limits of time, which is given a random id.
StartAt: Work
States:
  Work:
    Type: Task
    Resource: test:work
    TimeoutSeconds: 3
    HeartbeatSeconds: 2
    Parameters: { id.$: States.UUID() }
    Catch:
      - { ErrorEquals: [States.HeartbeatTimeout], Next: Silent }
      - { ErrorEquals: [States.Timeout], Next: Slow }
    End: true
  Silent: { Type: Pass, Result: silent, End: true }
  Slow: { Type: Pass, Result: slow, End: true }
